package mcp

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

const excerptRunes = 400

// compact writes a reply without nulls, empty texts and timings, and with accounts as their names.
func compact(reply any) (string, error) {
	var full bytes.Buffer
	encoder := json.NewEncoder(&full)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(reply); err != nil {
		return "", err
	}
	return trimmed(gjson.ParseBytes(full.Bytes())), nil
}

func trimmed(value gjson.Result) string {
	var parts []string
	switch {
	case value.IsArray():
		for _, item := range value.Array() {
			parts = append(parts, trimmed(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case value.IsObject():
		value.ForEach(func(key, field gjson.Result) bool {
			if text := trimmedField(key.Str, field); text != "" {
				parts = append(parts, key.Raw+":"+text)
			}
			return true
		})
		return "{" + strings.Join(parts, ",") + "}"
	default:
		return value.Raw
	}
}

// trimmedField gives "" for a field to leave out.
func trimmedField(key string, field gjson.Result) string {
	switch {
	case field.Type == gjson.Null, field.Raw == `""`:
		return ""
	case key == "token", key == "current_token": // it has to come back whole
		return field.Raw
	case key == "sync_metrics":
		return trimmed(field.Get("{commit,problem}"))
	case key == "by" && field.Get("agent").Bool():
		return strings.TrimSuffix(field.Get("name").Raw, `"`) + ` (agent)"`
	case key == "by" && field.Get("name").Exists():
		return field.Get("name").Raw
	default:
		return trimmed(field)
	}
}

// excerpt is the start of a text that another tool gives in full.
func excerpt(text string) string {
	if runes := []rune(text); len(runes) > excerptRunes {
		return string(runes[:excerptRunes]) + "…"
	}
	return text
}

// each converts a list, and never gives nil.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// fieldsOf gives the fields of a struct's JSON, to which a tool can add.
func fieldsOf(value any) (object, error) {
	text, err := compact(value)
	fields := object{}
	for name, field := range gjson.Parse(text).Map() {
		fields[name] = json.RawMessage(field.Raw)
	}
	return fields, err
}

// unlessZero leaves a number out of a reply when there is none.
func unlessZero[Number int | int64](number Number) any {
	if number == 0 {
		return nil
	}
	return number
}
