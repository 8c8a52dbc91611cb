package anchor

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"assay/internal/engine/git"
	"assay/internal/engine/index"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// Code is what an anchor names in one tree: a symbol with its members and overloads, or a whole file.
type Code struct {
	Anchor  string `json:"anchor"`
	Path    string `json:"path"`
	Symbol  string `json:"symbol"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Hash is of the code's own text and its surroundings, wherever it stands and however its lines end.
	Hash string `json:"hash"`
	// Cosmetic is equal for code that differs only in layout. It is advice.
	Cosmetic string `json:"cosmetic"`
	// Unreadable marks a whole file that stands in for a symbol, which it may hide behind a syntax error.
	Unreadable bool `json:"unreadable,omitempty"`
}

// Follow is Resolve for code that was there before. A symbol is not taken to be gone while a file that does not parse has its name.
func Follow(x *index.Index, anchor string) (Code, bool) {
	code, found := Resolve(x, anchor)
	path, name := index.SplitAnchor(anchor)
	file, exists := x.Tree.Lookup(path)
	if found || !exists || !file.IsRegular() || x.Program(path) == nil {
		return code, found
	}
	parses := x.Program(path).Refusal(path) == nil && x.File(path).ErrorLine == 0
	if parses || x.Tree.Size(file) <= git.MaxFileSize && !hasWord(x.Text(path), syntax.LastPart(name)) {
		return Code{}, false
	}
	code = wholeFile(x, file)
	code.Anchor, code.Symbol, code.Unreadable = path+"::"+name, name, true
	return code, true
}

func hasWord(text, word string) bool {
	return regexp.MustCompile(`(^|[^\pL\pN_])` + regexp.QuoteMeta(strings.ToValidUTF8(word, "")) + `($|[^\pL\pN_])`).MatchString(text)
}

// Resolve finds an anchor's code. Neither answer can be trusted once x.Err reports a failure.
func Resolve(x *index.Index, anchor string) (Code, bool) {
	path, name := index.SplitAnchor(anchor)
	file, exists := x.Tree.Lookup(path)
	if !exists {
		return Code{}, false
	}
	if name == "" {
		return wholeFile(x, file), true
	}
	units := unitsOf(x.File(path), name)
	if len(units) == 0 {
		return Code{}, false
	}
	source := x.Text(path)
	if source == "" {
		return Code{}, false
	}
	spans := spansOf(x.File(path), source, units)
	text := spans.text(source) + surroundings(x.File(path), source, name, units)
	return Code{
		Anchor: path + "::" + name, Path: path, Symbol: name, Hash: hashOf(text), Cosmetic: cosmeticOf(x.File(path), units, text),
		Line: lineAt(source, spans[0].start), EndLine: lineAt(source, spans[len(spans)-1].end-1),
	}, true
}

// Text gives the code as it is hashed. It is empty for a file that is binary or too large to read.
func Text(x *index.Index, code Code) (string, error) {
	file, exists := x.Tree.Lookup(code.Path)
	if !exists {
		return "", fmt.Errorf("%s is not in the tree", code.Path)
	}
	source, readable := textOf(x, file)
	if !readable || code.Symbol == "" || code.Unreadable {
		return plain(source), x.Err()
	}
	parsed := x.File(code.Path)
	units := unitsOf(parsed, code.Symbol)
	if len(units) == 0 {
		return "", x.Err()
	}
	return spansOf(parsed, source, units).text(source) + surroundings(parsed, source, code.Symbol, units), x.Err()
}

func textOf(x *index.Index, file git.File) (source string, readable bool) {
	if !file.IsRegular() || x.Tree.Size(file) > git.MaxFileSize {
		return "", false
	}
	if source = x.Text(file.Path); strings.Contains(source, "\x00") {
		return "", false
	}
	return source, x.Err() == nil
}

func wholeFile(x *index.Index, file git.File) Code {
	code := Code{Anchor: file.Path, Path: file.Path, Line: 1, EndLine: 1, Hash: hashOf("\x00" + file.ID)}
	if source, readable := textOf(x, file); readable {
		code.Hash, code.EndLine = hashOf(plain(source)), lineAt(source, len(source)-1)
	}
	code.Cosmetic = code.Hash
	if parsed := x.File(file.Path); parsed.ErrorLine == 0 && parsed.Cosmetic != (cst.Hash{}) {
		code.Cosmetic = parsed.Cosmetic.String()
	}
	return code
}

// cosmeticOf joins the syntax, which knows the blanks that matter, to the text, which has what units leave out.
func cosmeticOf(file *syntax.File, units []int, text string) string {
	var hasher cst.Hasher
	for _, i := range units {
		if file.Units[i].Broken {
			return hashOf(text)
		}
		hasher.Text(string(file.Units[i].Cosmetic[:]))
	}
	return hasher.Text(strings.Join(strings.Fields(text), "")).Sum().String()
}

func plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func lineAt(source string, offset int) int { return 1 + strings.Count(source[:max(offset, 0)], "\n") }
