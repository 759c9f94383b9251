// How a screen shows an LED, which gives light in proportion to its byte, as a screen does not.

/** The level on a screen for each byte of an LED. */
export const SCREEN_LEVELS = Uint8Array.from({ length: 256 }, (_, level) => Math.round(255 * (level / 255) ** (1 / 2.2)));
