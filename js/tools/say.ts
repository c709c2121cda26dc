/** Words a text: each `{}` stands for one of the values. The command line has one that also speaks Chinese. */
export type Say = (template: string, ...values: (string | number)[]) => string

export const inEnglish: Say = (template, ...values) =>
  values.length === 0 ? template : template.replace(/\{\}/g, () => String(values.shift()))
