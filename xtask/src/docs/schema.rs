//! The manifest's keys, as a JSON Schema for editors.

use serde_json::{Map, Value, json};
use tapesmith_asset_compiler::manifest::Manifest;
use tapesmith_source::{Form, Schema, Settings};

pub fn json() -> Value {
    let mut schema = table(Manifest::SCHEMA);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("tapesmith.toml");
    schema
}

fn table(schema: &'static Schema) -> Value {
    let keys = schema.all_keys();
    let mut properties = Map::new();
    for key in &keys {
        let mut property = value(key.form);
        property["description"] = json!(super::keys::help(key, "\n"));
        if let Some(default) = key.default {
            property["default"] = serde_json::from_str(default).unwrap_or(json!(default));
        }
        properties.insert(key.name.into(), property);
    }
    let required: Vec<_> = keys
        .iter()
        .filter(|key| key.is_required)
        .map(|key| key.name)
        .collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn value(form: Form) -> Value {
    match form {
        Form::Switch | Form::Truth => json!({ "type": "boolean" }),
        // Text is for such numbers as "$8000".
        Form::Number { least, most } => {
            json!({ "type": ["integer", "string"], "minimum": least, "maximum": most })
        }
        Form::Text(_) => json!({ "type": ["string", "integer"] }),
        Form::Words(_) => json!({ "type": ["string", "integer", "array"] }),
        Form::Path => json!({ "type": "string" }),
        Form::Choice(choices) => {
            let numbers = choices()
                .into_iter()
                .filter_map(|choice| choice.name.parse::<u32>().ok())
                .map(Value::from);
            let names = choices().into_iter().map(|choice| json!(choice.name));
            json!({ "enum": names.chain(numbers).collect::<Vec<_>>() })
        }
        Form::List(item @ Form::Table(_)) => json!({ "type": "array", "items": value(*item) }),
        Form::List(item) => {
            json!({ "anyOf": [{ "type": "array", "items": value(*item) }, value(*item)] })
        }
        Form::Table(schema) => table(schema),
        Form::Named(item) => json!({ "type": "object", "additionalProperties": value(*item) }),
        Form::Either(forms) => {
            json!({ "anyOf": forms.iter().map(|&form| value(form)).collect::<Vec<_>>() })
        }
        Form::Any => json!({}),
    }
}
