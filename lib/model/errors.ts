/** A fault in what the user gave. Its message names the cause and is shown without a stack trace. */
export class InputError extends Error {}

export class SettingError extends InputError {
  constructor(
    readonly setting: string,
    readonly problem: string,
  ) {
    super(`${setting}: ${problem}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
