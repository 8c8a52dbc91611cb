package mcp

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"assay/models"
)

const (
	defaultLimit = 20
	maxLimit     = 200
	// pageBytes ends a page early. It is about 6,000 tokens.
	pageBytes = 24_000
)

// Window chooses a page of a list.
type Window struct {
	Offset int `json:"offset,omitempty" doc:"The next_offset of the page before"`
	Limit  int `json:"limit,omitempty" doc:"By default 20, at most 200"`
}

// paged adds to a reply one page of items under name, their total and, unless it is the last, where the next starts.
func paged[Item any](reply object, name string, items []Item, window Window) (object, error) {
	if window.Offset < 0 || window.Limit < 0 || window.Limit > maxLimit {
		return nil, models.Errorf(models.Invalid, "Send an offset of 0 or more, and a limit from 1 to %d.", maxLimit)
	}
	start := min(window.Offset, len(items))
	page, err := fitting(items[start:min(start+cmp.Or(window.Limit, defaultLimit), len(items))])
	if err != nil {
		return nil, err
	}
	reply[name], reply["total"] = page, len(items)
	if end := start + len(page); end < len(items) {
		reply["next_offset"] = end
	}
	return reply, nil
}

// fitting gives the first items that fit in a page, and at least one.
func fitting[Item any](items []Item) ([]json.RawMessage, error) {
	page, size := []json.RawMessage{}, 0
	for _, item := range items {
		text, err := compact(item)
		if err != nil {
			return nil, err
		}
		if size += len(text); size > pageBytes && len(page) > 0 {
			break
		}
		page = append(page, json.RawMessage(text))
	}
	return page, nil
}

// blockersFirst moves up the items that stand in a change's way and counts them, so that no first page looks clean by chance.
func blockersFirst[Item any](items []Item, blocks func(Item) bool) (sorted []Item, blockers int) {
	var rest []Item
	for _, item := range items {
		if blocks(item) {
			sorted = append(sorted, item)
		} else {
			rest = append(rest, item)
		}
	}
	return append(sorted, rest...), len(sorted)
}

// pagedText is paged for a long text. A page ends with a line where it can, and never inside a character.
func pagedText(reply object, name, text string, offset int) (object, error) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if offset < 0 || offset > len(text) {
		return nil, models.Errorf(models.Invalid, "Send an offset from 0 to %d.", len(text))
	}
	page := text[offset:]
	if len(page) > pageBytes {
		end := cmp.Or(strings.LastIndexByte(page[:pageBytes], '\n')+1, pageBytes)
		for !utf8.RuneStart(page[end]) {
			end--
		}
		page, reply["next_offset"] = page[:end], offset+end
	}
	reply[name], reply["total_bytes"] = page, len(text)
	return reply, nil
}
