// For sward.conf: the requests that concern more than one daemon. Each daemon checks the client's token for itself.

/**
 * @typedef {{status: number, responseText: string}} Answer
 * @typedef {object} Request The part of nginx's that is used here.
 * @property {string} method
 * @property {string} [requestText]
 * @property {Record<string, string>} variables
 * @property {Record<string, string>} headersOut
 * @property {(uri: string, options: object) => Promise<Answer>} subrequest
 * @property {(status: number, body: string) => void} return
 */

/** @param {Request} request */
const daemonsOf = (request) => request.variables.sward_daemons.split(" ");

/** @param {Request} request @param {string} level */
function homeOf(request, level) {
  request.variables.sward_level = level;
  return request.variables.sward_daemon;
}

/** @param {string | undefined} text @returns {any} */
function parse(text) {
  try {
    return JSON.parse(text || "") || {};
  } catch (error) {
    return {};
  }
}

/**
 * Passes the request on to a daemon.
 * @param {Request} request @param {string} daemon @param {string} [body]
 */
function ask(request, daemon, body) {
  return request.subrequest("/sward/daemon", {
    args: `name=${daemon}`,
    method: request.method === "HEAD" ? "GET" : request.method,
    body: body || request.requestText || "",
  });
}

/** @param {Request} request @param {string[]} daemons @param {string} [body] */
const askEach = (request, daemons, body) => Promise.all(daemons.map((daemon) => ask(request, daemon, body)));

/** @param {Request} request @param {number} status @param {object} body */
function reply(request, status, body) {
  request.headersOut["Content-Type"] = "application/json";
  request.headersOut["Cache-Control"] = "no-store";
  request.return(status, JSON.stringify(body));
}

/** @param {Request} request @param {number} status @param {string} code @param {string} message */
const refuse = (request, status, code, message) => reply(request, status, { error: { code, message } });

/** @param {string} daemon @param {Answer} answer */
function troubleOf(daemon, answer) {
  const error = parse(answer.responseText).error;
  return answer.status === 502 || !error ? `the proxy cannot reach ${daemon}` : `${daemon} says: ${error.message}`;
}

/** @param {Request} request @param {string} daemon @param {Answer} answer */
function relay(request, daemon, answer) {
  if (answer.status === 502 || answer.status === 504) refuse(request, 502, "network", troubleOf(daemon, answer));
  else reply(request, answer.status, parse(answer.responseText));
}

/**
 * Lists what can be reached, and warns of the rest.
 * @param {Request} request
 */
async function listLevels(request) {
  const daemons = daemonsOf(request);
  const answers = await askEach(request, daemons);
  if (answers.every((answer) => answer.status !== 200)) return relay(request, daemons[0], answers[0]);

  /** @type {{levels: {name: string}[], warnings: string[]}} */
  const all = { levels: [], warnings: [] };
  answers.forEach((answer, index) => {
    const daemon = daemons[index];
    if (answer.status !== 200) all.warnings.push(`levels may be missing, since ${troubleOf(daemon, answer)}`);
    (parse(answer.responseText).levels || []).forEach((/** @type {{name: string}} */ level) => {
      const home = homeOf(request, level.name);
      if (home === daemon) all.levels.push(level);
      else all.warnings.push(`${daemon} has a level ${level.name}, but the proxy sends that name to ${home}`);
    });
  });
  all.levels.sort((a, b) => (a.name < b.name ? -1 : 1));
  reply(request, 200, all);
}

/**
 * The first daemon makes it, and the others are given it.
 * @param {Request} request
 */
async function createToken(request) {
  const daemons = daemonsOf(request);
  const first = await ask(request, daemons[0]);
  if (first.status !== 200) return relay(request, daemons[0], first);

  const made = parse(first.responseText);
  const same = JSON.stringify({ name: made.name, role: made.role, levels: made.levels, token: made.token });
  const answers = await askEach(request, daemons.slice(1), same);
  const failed = answers.findIndex((answer) => answer.status !== 200);
  if (failed < 0) return reply(request, 200, made);
  refuse(request, 502, "network", `the token is not on every daemon, since ${troubleOf(daemons[failed + 1],
    answers[failed])}; once that is mended, revoke ${made.name} and create it again`);
}

/**
 * It succeeds only once no daemon has the token, so it can be repeated until then.
 * @param {Request} request
 */
async function revokeToken(request) {
  const daemons = daemonsOf(request);
  const answers = await askEach(request, daemons);
  if (answers.every((answer) => answer.status === answers[0].status)) return relay(request, daemons[0], answers[0]);

  const failed = answers.findIndex((answer) => answer.status !== 200 && answer.status !== 404);
  if (failed < 0) return relay(request, daemons[0], answers.filter((answer) => answer.status === 200)[0]);
  refuse(request, 502, "network",
    `the token may still work, since ${troubleOf(daemons[failed], answers[failed])}; revoke it again`);
}

/**
 * A daemon would keep the copy, where no request would find it.
 * @param {Request} request
 */
async function copySnapshot(request) {
  const daemon = request.variables.sward_daemon;
  const asked = parse(request.requestText);
  if (typeof asked.to === "string" && homeOf(request, asked.to) !== daemon)
    return refuse(request, 404, "not-found", `a snapshot is copied only within its daemon, and ${asked.to} ` +
      "belongs on another; copy it under a name that stays, and then copy that level");
  const answer = await ask(request, daemon);
  relay(request, daemon, answer);
}

export default { listLevels, createToken, revokeToken, copySnapshot };
