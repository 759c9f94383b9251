// Where phones join, for someone who cannot scan the code.

import { el } from "../common/dom.js";
import { fetchJson } from "../common/server.js";

let address = "";

/** The page's own address may be a loopback one, so the board is asked. The code works without it. */
export async function learnAddress(onLearnt) {
  address = (await fetchJson("address")).phone_url.replace("http://", "");
  onLearnt();
}

export const addressLine = () => el("p.address", address.split(/(?=\/)/).map((part) => el("span", part)));
