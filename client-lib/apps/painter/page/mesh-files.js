// Sorting a heap of files into meshes, each with the buffers, materials and images that it needs.

/** @param {File} file */
export const isMesh = (file) => /\.(glb|gltf|obj|fbx)$/i.test(file.name);

/** @param {File} file */
const baseName = (file) => file.name.slice(file.name.lastIndexOf("/") + 1);

/** @param {File} file */
const stemOf = (file) => baseName(file).replace(/\.[^.]*$/, "");

/**
 * Those whose names are in a file's text, plainly or as in a URI.
 * @param {File} file @param {File[]} others
 */
async function mentionedIn(file, others) {
  const text = others.length > 0 ? (await file.text()).toLowerCase() : "";
  return others.filter((other) => [baseName(other), encodeURI(baseName(other))].some((name) => text.includes(name.toLowerCase())));
}

/** @param {File} mesh @param {File[]} others */
async function companionsOf(mesh, others) {
  const found = new Set([...await mentionedIn(mesh, others), ...others.filter((other) => stemOf(other) === stemOf(mesh))]);
  for (const library of [...found].filter((file) => /\.mtl$/i.test(file.name)))
    for (const image of await mentionedIn(library, others)) found.add(image);
  return [...found];
}

/**
 * A list for each mesh: its own file and then the others, named from its folder. A lone mesh takes all that came with it.
 * @param {File[]} files
 */
export function sortMeshFiles(files) {
  const [meshes, others] = [files.filter(isMesh), files.filter((file) => !isMesh(file))];
  return Promise.all(meshes.map(async (mesh) => {
    const folder = mesh.name.slice(0, -baseName(mesh).length);
    return [mesh, ...meshes.length > 1 ? await companionsOf(mesh, others) : others].map(
      (file) => new File([file], file.name.startsWith(folder) ? file.name.slice(folder.length) : baseName(file)));
  }));
}
