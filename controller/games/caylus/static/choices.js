// Which legal actions are chosen on a card, and which in the dock.

const ON_ROAD = ["worker", "provost", "convert"];
const IN_HAND = ["build", "prestige"];

const among = (verbs, { actions }, what) => actions.filter((action) => verbs.some((verb) => `${action} `.startsWith(`${verb} ${what} `)));

export const actionsOn = (scene, number) => among(ON_ROAD, scene, number);
export const waysToBuild = (scene, card) => among(IN_HAND, scene, card);
export const dockActions = ({ actions }) => actions.filter((action) => ![...ON_ROAD, ...IN_HAND].includes(action.split(" ")[0]));

/** The actions that differ from the chosen one only by the cubes paid, itself included. */
export function payments(scene) {
  const [verb, what, paid] = scene.draft.action?.split(" ") ?? [];
  return paid ? among([verb], scene, what) : [];
}
