//! Makes `js/generated` from the structs that cross to JavaScript, and fails if what is committed differs.
//! The plugins need their schemas before the addon is loaded, and without it, so these cannot be asked for at run time.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::convert::{ConvertOptions, Converted, ExtractOptions, Extracted, FocusOptions};
use crate::document::focus::Digest;
use crate::library::{export, find, rebuild};
use crate::net::Environment;
use crate::options::{Declarable, Door, Given, WHOLE};
use crate::scrape::outcome::{Outcome, Progress, ShownArticle};
use crate::scrape::update;
use crate::webtools::{headers, reading, sitemaps, structure};
use crate::{scrape, webtools};

const HEADER: &str = "// Generated from the Rust structs by `npm run generate`. Change those, not this.\n";

#[derive(Default)]
struct Bindings {
    types: String,
    tables: String,
}

fn comment(text: &Value, indent: &str) -> String {
    text.as_str().map(|text| format!("{indent}/** {} */\n", text.replace('\n', " "))).unwrap_or_default()
}

/// An absent value is left out, never null, so `null` is dropped from every choice of types.
fn choices(schema: &Value) -> Option<Vec<Value>> {
    let typed = |kind: &Value| {
        Value::Object(
            schema
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| (key.clone(), if key == "type" { kind } else { value }.clone()))
                .collect(),
        )
    };
    let listed = schema["anyOf"].as_array().or(schema["oneOf"].as_array()).cloned();
    let all = listed.or_else(|| Some(schema["type"].as_array()?.iter().map(typed).collect()))?;
    Some(all.into_iter().filter(|choice| choice["type"] != "null").collect())
}

fn may_be_absent(schema: &Value) -> bool {
    let has_null = |choices: &Value, null: Value| choices.as_array().is_some_and(|choices| choices.contains(&null));
    has_null(&schema["type"], json!("null")) || has_null(&schema["anyOf"], json!({ "type": "null" }))
}

/// Each property, and whether it is always there.
fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value, bool)> {
    let is_required = |name: &String| schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(move |(name, property)| (name, property, is_required(name) && !may_be_absent(property)))
}

fn typescript(schema: &Value, indent: &str) -> String {
    let union = |parts: Vec<String>| parts.join(" | ");
    let reference = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next());
    if let Some(choices) = choices(schema) {
        return union(choices.iter().map(|choice| typescript(choice, indent)).collect());
    }
    if let Some(names) = schema["enum"].as_array().cloned().or_else(|| Some(vec![schema.get("const")?.clone()])) {
        return union(names.iter().map(Value::to_string).collect());
    }
    match schema["type"].as_str() {
        Some("object") if schema.get("properties").is_some() => {
            let inner = format!("{indent}  ");
            let line = |(name, property, is_required): (&String, &Value, bool)| {
                format!(
                    "{}{inner}{name}{}: {}\n",
                    comment(&property["description"], &inner),
                    if is_required { "" } else { "?" },
                    typescript(property, &inner)
                )
            };
            format!(
                "{{\n{}{indent}}}{}",
                properties(schema).map(line).collect::<String>(),
                reference.map(|name| format!(" & {name}")).unwrap_or_default()
            )
        }
        Some("object") => format!("Record<string, {}>", typescript(&schema["additionalProperties"], indent)),
        Some("array") => format!("Array<{}>", typescript(&schema["items"], indent)),
        Some("integer") => "number".to_owned(),
        other => reference.or(other).expect("a type").to_owned(),
    }
}

/// The subset of JSON Schema that dsh accepts. Objects are open, so that a later release can add fields.
fn for_hosts(schema: &Value) -> Value {
    if let Some([only]) = choices(schema).as_deref() {
        return for_hosts(only);
    }
    let mut subset = json!({ "type": schema["type"] });
    match schema["type"].as_str().expect("one type") {
        "array" => subset["items"] = for_hosts(&schema["items"]),
        "object" => {
            let property = |(name, schema, is_required): (&String, &Value, bool)| {
                let mut subset = for_hosts(schema);
                subset
                    .as_object_mut()
                    .into_iter()
                    .for_each(|fields| fields.extend(is_required.then(|| ("required".to_owned(), json!(true)))));
                (name.clone(), subset)
            };
            (subset["additionalProperties"], subset["properties"]) =
                (true.into(), properties(schema).map(property).collect());
        }
        // Codes are left open too.
        _ if let Some(names) = schema["enum"].as_array().filter(|names| names.len() < 10) => {
            subset["enum"] = names.iter().filter(|name| !name.is_null()).cloned().collect()
        }
        _ => {}
    }
    subset
}

fn output<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|settings| settings.inline_subschemas = true);
    for_hosts(settings.into_generator().into_root_schema_for::<T>().as_value())
}

fn table(options: &impl Declarable) -> Given {
    let mut table = Given::new();
    options.describe(&WHOLE, &mut table);
    table.values_mut().filter_map(Value::as_object_mut).for_each(|row| row.retain(|_, value| !value.is_null()));
    table
}

impl Bindings {
    fn declare(&mut self, name: &str, schema: &Value) {
        self.types +=
            &format!("\n{}export type {name} = {}\n", comment(&schema["description"], ""), typescript(schema, ""));
    }

    fn result<T: JsonSchema>(&mut self, generator: &mut SchemaGenerator, name: &str) {
        self.declare(name, T::json_schema(generator).as_value());
    }

    /// Declares the type of what may be given, in which settings are all present and arguments all optional.
    fn options(&mut self, name: &str, options: &impl Declarable) -> Given {
        let table = table(options);
        let described = |(name, row): (&String, &Value)| {
            (
                name.clone(),
                json!({ "type": row["type"], "enum": row["enum"], "items": row["items"], "description": row["about"] }),
            )
        };
        let required: Vec<&String> =
            table.keys().filter(|key| name.ends_with("Settings") && table[*key].get("default").is_some()).collect();
        self.declare(name, &json!({ "type": "object", "properties": table.iter().map(described).collect::<Value>(), "required": required }));
        table
    }

    fn constant(&mut self, name: &str, kind: &str, rows: &Given) {
        let lines: String = rows.iter().map(|(key, row)| format!("  {key}: {row},\n")).collect();
        self.tables += &format!("\nexport const {name} = {{\n{lines}}} satisfies {kind}\n");
    }

    /// The table, and the rows that differ at each of the other doors.
    fn settings<T: Declarable>(
        &mut self,
        name: &str,
        constant: &str,
        read: fn(&Given, Door) -> crate::failure::Result<T>,
    ) {
        let at = |door| read(&Given::new(), door).unwrap();
        let usual = self.options(name, &at(Door::Dsh));
        self.constant(constant, "Table", &usual);
        for (suffix, door) in [("COMMAND_LINE", Door::CommandLine), ("MCP", Door::Mcp)] {
            let differing = table(&at(door)).into_iter().filter(|(name, row)| usual[name] != *row);
            self.constant(&format!("{constant}_AT_{suffix}"), "Table", &differing.collect());
        }
    }
}

fn generate() -> Bindings {
    let (mut bindings, mut generator) =
        (Bindings::default(), SchemaSettings::draft2020_12().for_serialize().into_generator());
    let mut outputs = Given::new();
    macro_rules! results {
        ($($name:literal: $type:ty),*) => { $(bindings.result::<$type>(&mut generator, $name);)* };
    }
    macro_rules! tools {
        ($($tool:literal: $arguments:ty => $name:literal $value:ty),*) => {{
            results!($($name: $value),*);
            $(outputs.insert($tool.to_owned(), output::<$value>());)*
            Given::from_iter([$(($tool.to_owned(), Value::Object(table(&<$arguments>::default())))),*])
        }};
    }
    results!("ScrapeValue": Outcome, "Progress": Progress<'static>, "Converted": Converted, "Extracted": Extracted, "Digest": Digest);
    results!("Updated": update::Updated, "Rebuilt": rebuild::Rebuilt);
    results!("Door": Door, "Environment": Environment);
    let arguments = tools!(
        "wechat_scrape": scrape::Arguments => "ShownValue" Outcome<ShownArticle>,
        "wechat_library": find::ToolArguments => "Found" find::Found,
        "read_url": reading::ReadArguments => "Reading" reading::Reading,
        "web_links": structure::LinksArguments => "Links" structure::Links,
        "web_feed": structure::FeedArguments => "FeedEntries" structure::FeedEntries,
        "web_headers": headers::HeadersArguments => "HttpHeaders" headers::Headers,
        "web_table": structure::TableArguments => "Tables" structure::Tables,
        "web_meta": structure::MetaArguments => "Metadata" structure::Metadata,
        "web_sitemap": sitemaps::SitemapArguments => "Sitemaps" sitemaps::Sitemaps,
        "web_focus": reading::FocusArguments => "Focused" reading::Focused
    );
    generator.definitions().iter().for_each(|(name, schema)| bindings.declare(name, schema));
    bindings.options("ScrapeArguments", &scrape::Arguments::default());
    let find = bindings.options("FindArguments", &find::Arguments::default());
    bindings.constant("FIND_ARGUMENTS", "Table", &find);
    let export = bindings.options("ExportArguments", &export::Arguments::default());
    bindings.constant("EXPORT_ARGUMENTS", "Table", &export);
    let update = bindings.options("UpdateArguments", &update::Arguments::default());
    bindings.constant("UPDATE_ARGUMENTS", "Table", &update);
    let rebuild = bindings.options("RebuildArguments", &rebuild::Arguments::default());
    bindings.constant("REBUILD_ARGUMENTS", "Table", &rebuild);
    bindings.options("ConvertOptions", &ConvertOptions::default());
    bindings.options("ExtractOptions", &ExtractOptions::default());
    bindings.options("FocusOptions", &FocusOptions::default());
    bindings.settings("ScrapeSettings", "SCRAPE_SETTINGS", scrape::Settings::read);
    bindings.settings("WebSettings", "WEB_SETTINGS", webtools::Settings::read);
    bindings.constant("ARGUMENTS", "Record<string, Table>", &arguments);
    bindings.constant("OUTPUTS", "Record<string, Schema>", &outputs);
    bindings
}

#[test]
fn the_generated_typescript_is_current() {
    let Bindings { types, tables } = generate();
    let tables = format!("import type {{ Schema, Table }} from '../table.js'\n{tables}");
    for (name, text) in [("types.ts", types), ("tables.ts", tables)] {
        let (path, text) = (format!("{}/js/generated/{name}", env!("CARGO_MANIFEST_DIR")), format!("{HEADER}{text}"));
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).is_ok_and(|committed| committed == text),
            "{name} is out of date: run `npm run generate`"
        );
    }
}
