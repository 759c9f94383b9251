// How each game is shown. A game's module exports functions of the scene:
//
//   tabs        its own screens, each { id, icon, render, forPlayers?, badge? }; the first is the default
//   controls    what the dock offers a seated player
//   myTurn      the banner's sentence when that player is to decide
//   remark      what the banner says instead, about something that the person has just tapped
//   bannerExtra what stands beside that sentence
//   board       the public picture, for the TV and past matches
//   players     what everyone holds in public
//   tally       what heads the log
//   outcome     the account of a finished match
//   rules       the rules as players need them
//   poster      its picture in the lobby
//
// It also says whether it `usesDie`, and `headlineIcon(event)` names an icon for the events to announce.

import * as caylus from "./caylus/index.js";
import * as quartier from "./quartier/index.js";

export const GAMES = { quartier, caylus };
