/** A settings table as the schema that dsh validates a row with. */
import Schema from '@deepseek-ai/schemastery'
import type { Field, Table } from '../table.js'

function schemaOf({ type, min = 0, max = 0, enum: choices, items, secret }: Omit<Field, 'about'>): Schema {
  if (items) return Schema.array(schemaOf(items))
  if (type === 'number') return Schema.number().step(1).min(min).max(max)
  if (type === 'boolean') return Schema.boolean()
  const text = choices ? Schema.union([...choices]) : Schema.string()
  return secret ? text.role('secret') : text
}

export function configOf<Settings>(table: Table): Schema<Partial<Settings>, Settings> {
  const fields = Object.entries(table).map(([name, field]) => [
    name,
    schemaOf(field).default(field.default).description(field.about),
  ])
  return Schema.object(Object.fromEntries(fields)) as never
}
