// Follows the log of a running container. What arrives is only ever added as text.

const log = document.getElementById("log");
const button = document.getElementById("follow");
const state = document.getElementById("state");
// A page with more than this gets slow, so the oldest lines go. The download has them all.
const MOST_CHARACTERS = 500_000;
// These are the characters that text.py escapes too.
const ACTIVE = /\r(?!\n|$)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const decoder = new TextDecoder();
let offset = Number(log.dataset.end);
let characters = log.textContent.length;
let following = null;

function escaped(character) {
  const code = character.charCodeAt(0).toString(16);
  return character === "\r" ? "\\r" : code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
}

function append(bytes) {
  const text = decoder.decode(bytes, {stream: true}).replace(ACTIVE, escaped);
  offset += bytes.length;
  characters += text.length;
  log.append(text);
  if (characters > 2 * MOST_CHARACTERS || log.childNodes.length > 1000) {
    log.textContent = log.textContent.slice(-MOST_CHARACTERS);
    characters = log.textContent.length;
  }
}

function stop(why) {
  following?.abort();
  following = null;
  state.textContent = `${why} This is a snapshot of ${new Date().toISOString().slice(11, 19)} UTC.`;
  button.textContent = "Follow";
}

async function follow() {
  const {signal} = (following = new AbortController());
  state.textContent = "Following.";
  button.textContent = "Pause";
  try {
    const answer = await fetch(`${log.dataset.source}?follow=true&start=${offset}`, {signal});
    if (!answer.ok) {
      return stop(answer.status === 401 ? "You are signed out." : "The log cannot be read now.");
    }
    const reader = answer.body.getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      append(piece.value);
    }
    stop("The log has ended.");
  } catch {
    if (!signal.aborted) stop("The connection broke.");
  }
}

button.addEventListener("click", () => (following ? stop("Paused.") : follow()));
button.hidden = false;
follow();
