declare module "proj4-list" {
  const list: Partial<Record<string, [name: string, definition: string]>>;
  export = list;
}
