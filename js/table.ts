/** The shapes of what `generated/tables.ts` holds, and the schema that a host is given for a table of arguments. */

/** A setting or an argument. The core checks values against the same declaration. */
export interface Field {
  type: 'string' | 'number' | 'boolean' | 'array'
  about: string
  default?: unknown
  min?: number
  max?: number
  enum?: readonly string[]
  items?: Pick<Field, 'type' | 'enum'>
  secret?: true
  required?: true
  notForModels?: true
}
export type Table = Readonly<Record<string, Field>>

/** The subset of JSON Schema that dsh accepts, which marks `required` on the property and has no bounds. */
export interface Schema {
  type: Field['type'] | 'integer' | 'object'
  description?: string
  required?: true
  enum?: readonly string[]
  items?: Schema
  properties?: Record<string, Schema>
  additionalProperties?: boolean
}

/** A greater bound stands for none. */
export const isBounded = ({ max = Infinity }: Field): boolean => max < 1e9

/** The bounds and the default go into words. Nothing, zero and off are what anyone would assume. */
function parameterOf(field: Field): Schema {
  const { type, about, default: value, min, max, enum: choices, items, required } = field
  const isWorthSaying = Boolean(value) && !Array.isArray(value)
  return {
    type,
    description: `${about}${isBounded(field) ? `, ${min}-${max}` : ''}${isWorthSaying ? `; default ${String(value)}` : ''}.`,
    ...(choices && { enum: choices }),
    ...(items && { items }),
    ...(required && { required }),
  }
}

export const offered = (table: Table): Table =>
  Object.fromEntries(Object.entries(table).filter(([, field]) => !field.notForModels))

export const parametersOf = (table: Table): Record<string, Schema> =>
  Object.fromEntries(Object.entries(offered(table)).map(([name, field]) => [name, parameterOf(field)]))
