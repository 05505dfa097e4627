// Requests to the server. Each one ends, and its failure is a `Failure` whose message is for a rater.

const PATIENCE_MILLISECONDS = 30_000;

export class Failure extends Error {
  constructor(message, status = null) {
    super(message);
    this.status = status;
  }
}

async function call(method, path, body, expected = 200) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), PATIENCE_MILLISECONDS);
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let status, text;
  try {
    const response = await fetch(path, { ...options, signal: late.signal });
    [status, text] = [response.status, await response.text()];
  } catch {
    throw new Failure(late.signal.aborted ? "The server took too long to answer." : "The server can't be reached.");
  } finally {
    clearTimeout(timer);
  }
  let answer = null;
  try {
    answer = JSON.parse(text);
  } catch {
    // A proxy, or a hotel's network, answers with a page of its own, and may call that a success.
  }
  if (status === expected && (answer || status === 204)) return answer;
  if (typeof answer?.detail === "string") throw new Failure(answer.detail, status);
  throw new Failure("The server isn't answering as it should.");
}

const rater = (token) => `raters/${encodeURIComponent(token)}`;

export const join = async (name, secret) => (await call("POST", "raters", { name, secret })).token;
export const getSheet = (token) => call("GET", rater(token));
export const putRating = (token, rating) => call("PUT", `${rater(token)}/answer`, rating, 204);
