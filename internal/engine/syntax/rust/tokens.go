package rust

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// macro notes what a call of a macro reads.
func (w *names) macro(name string, at, arguments cst.Node) {
	w.read(name+"!", at)
	short := syntax.LastPart(name)
	if takesList[short] {
		w.omitLastComma(arguments)
	}
	switch short {
	case "module_path":
		w.add(thisModule, at)
	case "file", "line", "column":
		w.add(thisFile, at)
	case "env", "option_env":
		w.add(thisPackage, at)
	case "include", "include_str", "include_bytes":
		if file, ok := stringValue(arguments.First()); ok {
			w.add(includedFile+file, at)
		} else if !strings.Contains(arguments.Text(), "env!") {
			w.add(thisDirectory, at)
		}
		if short == "include" {
			w.add(thisModule, at)
		}
	case "write", "writeln":
		w.add(calledMethod+"write_fmt", at)
	case "stringify":
		// The spacing of its tokens shows in the string.
		w.reader.hasher.Text(arguments.Text())
		return
	case "cfg":
		if strings.Contains(arguments.Text(), "feature") {
			w.add(thisPackage, at)
		}
		return
	}
	w.tokens(arguments)
}

func tokensOf(tree cst.Node) []cst.Node {
	return slices.DeleteFunc(slices.Collect(tree.All()), cst.Node.IsComment)
}

func kindAt(tokens []cst.Node, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Kind()
}

var pathStarts = syntax.NewWords(`identifier primitive_type self super crate metavariable`)

// pathAt reads the path that starts at a token, and returns the index of the token after it.
func pathAt(tokens []cst.Node, i int) (name string, next int) {
	name = identifier(tokens[i])
	for i++; kindAt(tokens, i) == "::" && (pathStarts[kindAt(tokens, i+1)] || kindAt(tokens, i+1) == "default"); i += 2 {
		name += "." + identifier(tokens[i+1])
	}
	return name, i
}

// tokens reads what looks like a name in a token tree, since only the macro knows what it is.
func (w *names) tokens(tree cst.Node) {
	tokens := tokensOf(tree)
	for i := 0; i < len(tokens); {
		n, before := tokens[i], kindAt(tokens, i-1)
		if !pathStarts[n.Kind()] {
			switch n.Kind() {
			case "token_tree", "token_repetition":
				w.tokens(n)
			case "string_literal", "raw_string_literal":
				w.captures(n)
			case "mod":
				if kindAt(tokens, i+2) == ";" {
					w.add(thisModule, n)
				}
			}
			i++
			continue
		}
		var name string
		name, i = pathAt(tokens, i)
		after := kindAt(tokens, i)
		switch {
		case before == "'", strings.HasPrefix(name, "$") && !strings.HasPrefix(name, "$crate."):
		case before == "." && (after == "token_tree" || after == "::"):
			w.add(calledMethod+name, n)
		case before == ".":
		case after == "!" && kindAt(tokens, i+1) == "token_tree":
			w.macro(name, n, tokens[i+1])
			i += 2
		case after == ":" && kindAt(tokens, 0) == "{" && !isCapitalized(name):
		default:
			w.read(name, n)
			if last := syntax.LastPart(name); isOfType(name) && !isCapitalized(last) {
				w.add(calledMethod+last, n)
			}
		}
	}
}

var capture = pattern.Lazy(`\{\{|\{([\pL_][\pL\pN_]*)\s*[:}]|([\pL_][\pL\pN_]*)\$`)

// captures reads the names in a format string: {name} and {:width$}.
func (w *names) captures(literal cst.Node) {
	if !strings.Contains(literal.Text(), "{") {
		return
	}
	for _, match := range capture.FindAllStringSubmatch(literal.Text(), -1) {
		w.read(match[1]+match[2], literal)
	}
}

func (w *names) attribute(n cst.Node) {
	name, _ := pathOf(n.First())
	w.visit(n.Child("value"))
	w.setting(name, n, n.Child("arguments"))
}

var (
	// pathKey matches the keys whose string is a path, as in serde(default = "rates::standard").
	pathKey  = pattern.Lazy(`(^|_)(with|if|default|from|into|function|getter|remote)$`)
	pathText = pattern.Lazy(`^\w+(::\w+)*$`)
)

// setting notes what one attribute reads, be it on its own or within cfg_attr.
func (w *names) setting(name string, at, arguments cst.Node) {
	if plainAttributes[name] || name == "doc" {
		return
	}
	tokens := tokensOf(arguments)
	if name == "derive" || name == "cfg_attr" {
		w.omitLastComma(arguments)
		for i := range tokens {
			if tokens[i].Kind() == "identifier" && (kindAt(tokens, i-1) == "," || (i == 1 && name == "derive")) {
				inner, next := pathAt(tokens, i)
				if kindAt(tokens, next) == "token_tree" {
					w.setting(inner, tokens[i], tokens[next])
				} else {
					w.setting(inner, tokens[i], cst.Node{})
				}
			}
		}
		return
	}
	w.read(name+"!", at)
	w.tokens(arguments)
	for i := 2; i < len(tokens); i++ {
		if text, ok := stringValue(tokens[i]); ok && pathKey.MatchString(tokens[i-2].Text()) && pathText.MatchString(text) {
			w.read(strings.ReplaceAll(text, "::", "."), tokens[i])
		}
	}
}

var declaring = syntax.NewWords(`static ref const struct enum union type trait fn mod`)

// declaredInTokens lists the items that a macro's arguments spell out, as those of thread_local! do.
func declaredInTokens(tree cst.Node) []string {
	var names []string
	tokens := tokensOf(tree)
	for i := 1; i < len(tokens); i++ {
		before := tokens[i-1].Text()
		if before == "mut" && kindAt(tokens, i-2) == "static" {
			before = "static"
		}
		if name := identifier(tokens[i]); tokens[i].Kind() == "identifier" && name != "ref" && declaring[before] && kindAt(tokens, i-2) != "'" {
			names = append(names, name)
		}
	}
	return names
}

func joinPath(parts []string) string { return strings.Join(parts, ".") }
