// Prints what Khronos's validator finds in a .glb or .gltf file.
"use strict";
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

const file = process.argv[2];

/** @param {string} uri @returns {Promise<Uint8Array>} */
const read = async (uri) => new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));

validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { externalResourceFunction: read })
    .then((report) => console.log(JSON.stringify(report.issues)));
