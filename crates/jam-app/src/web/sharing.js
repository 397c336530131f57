// Links to replays, the clipboard, and what one load of the page leaves for the next.
// page.rs describes the exports.

import { notify, queueEvent } from "./page.js";

const LINK_MARK = "#replay=";
/** All the games on a site share its storage, so the key has the page's path. */
const HANDOVER_KEY = `jam-handover ${location.pathname}`;

export function page_address() {
  return location.origin + location.pathname;
}

export function take_link() {
  if (!location.hash.startsWith(LINK_MARK)) return undefined;
  const link = location.hash;
  // A reload is to start the game, and not the replay again.
  history.replaceState(null, "", location.pathname + location.search);
  return link;
}

export function listen_for_links() {
  // A link to the page that is open does not load it again.
  addEventListener("hashchange", () => {
    const link = take_link();
    if (link) queueEvent(performance.now(), { Link: link });
  });
}

export function share(text, news) {
  // A site that embeds the game may deny it the clipboard, and so may a gamepad's press.
  const askToCopy = () => prompt("Copy this:", text);
  const copied = navigator.clipboard?.writeText(text) ?? Promise.reject();
  copied.then(() => notify(news), askToCopy);
}

export function relaunch(handover) {
  try {
    if (handover) sessionStorage.setItem(HANDOVER_KEY, handover);
  } catch {
    return false;
  }
  location.reload();
  return true;
}

export function take_handover() {
  try {
    const handover = sessionStorage.getItem(HANDOVER_KEY);
    sessionStorage.removeItem(HANDOVER_KEY);
    return handover ?? undefined;
  } catch {
    return undefined;
  }
}
