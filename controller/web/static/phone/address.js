// Where phones join, for someone who cannot scan the code.

import { el } from "../common/dom.js";

let address = "";

/** The page's own address may be a loopback one, so the board is asked. The code works without it. */
export async function learnAddress(onLearnt) {
  const answer = await fetch("/address").then((response) => response.json()).catch(() => null);
  address = answer?.phone_url.replace("http://", "") ?? "";
  onLearnt();
}

export const addressLine = () => el("p.address", address.split(/(?=\/)/).map((part) => el("span", part)));
