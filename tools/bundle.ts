// Builds what browsers load.
export {};
