/** A settings table as the schema that dsh validates a row with. */
import Schema from '@deepseek-ai/schemastery'
import type { Field, Table, Values } from '../settings.js'

function schemaOf({ default: value, min = 0, max = 0, choices, secret }: Field): Schema {
  if (typeof value === 'number') return Schema.number().step(1).min(min).max(max)
  if (typeof value === 'boolean') return Schema.boolean()
  const text = choices ? Schema.union([...choices]) : Schema.string()
  if (Array.isArray(value)) return Schema.array(text)
  return secret ? text.role('secret') : text
}

export function configOf<T extends Table>(table: T): Schema<Partial<Values<T>>, Values<T>> {
  const fields = Object.entries(table).map(([name, field]) => [
    name,
    schemaOf(field).default(field.default).description(field.about),
  ])
  return Schema.object(Object.fromEntries(fields)) as never
}
