package moves

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/git"
	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/languages"
	"assay/internal/engine/syntax/resolve"
)

// maxSettings is the size past which a file is taken for data, and not searched for names.
const maxSettings = 1 << 20

var (
	// qualifiedName matches a.b.C, a.b:main and a.B$C.
	qualifiedName = pattern.Lazy(`[\pL_][\pL\pN_-]*(?:[.:$+][\pL_][\pL\pN_-]*)+`)
	// prose matches the files that tell of names and load nothing.
	prose = pattern.Lazy(`(?i)(^|/)(change(s|log)|history|news|readme|release[-_]?notes)(\.txt)?$|\.(md|mdx|rst|adoc|pot?|log|diff|patch|map)$`)
	dots  = strings.NewReplacer(":", ".", "$", ".", "+", ".")
	// importInText and moduleToRun are how a script names Python code, and folders how a handler's name may start.
	importInText = pattern.Lazy(`\bfrom ([\w.]+) import (\w+)`)
	moduleToRun  = pattern.Lazy(`\bpython[\d.]*["', ]+-m["', ]+(\w+)(?:$|[^\w.])`)
	folders      = pattern.Lazy(`(?:\w+/)+$`)
)

// retiredNames holds the qualified names that led to code in the base, and lead nowhere in the head.
type retiredNames map[string]retired

type retired struct {
	from     string
	language *syntax.Language
	// folder has to stand before the name, where a language names a module by its path.
	folder string
}

func (r retiredNames) add(c *comparison) {
	language := c.head.Language
	switch {
	case language.Lexical != nil:
		for now, was := range c.backward {
			before, after := c.base.Unit(was), c.head.Unit(now)
			name := syntax.Qualify(before.Namespace, before.Symbol())
			if (before.Kind == syntax.Class || before.Kind == syntax.Type) && name != syntax.Qualify(after.Namespace, after.Symbol()) {
				r[name] = retired{from: was.Path, language: language}
			}
		}
	case c.head.Scoping == nil:
		for _, file := range c.paths {
			if c.base.Has(file) {
				r.addModule(c, file)
			}
		}
	}
}

func (r retiredNames) addModule(c *comparison, file string) {
	language, before := c.head.Language, c.base.Layout.Module(file)
	var after syntax.Module
	if heir := c.heir(file); heir != "" && c.head.Layout.Module(heir).ID == before.ID {
		after = c.head.Layout.Module(heir)
	}
	prefix, entry := before.Name, retired{from: file, language: language}
	if language.ListsExports {
		prefix, entry.folder = path.Base(stem(file)), strings.TrimPrefix(path.Dir(file)+"/", "./")
	} else if after.ID == "" {
		r[prefix] = entry
	}
	for _, name := range c.base.Names(before) {
		// Outside code that a module merely imports is not its to offer, and app.json is more likely a file.
		own := slices.ContainsFunc(c.base.Member(before, name).Targets, func(t resolve.Target) bool { return t.Kind != resolve.Outside })
		if own && (after.ID == "" || !c.head.Member(after, name).Found()) {
			r[prefix+"."+name] = entry
		}
	}
}

// search fails where such a name still stands: in the text or the name of a file that is not source code, or as a whole string of one that is.
func (r retiredNames) search(ctx context.Context, head *git.Tree, ignored func(path string) bool, report *Report) error {
	inStrings := map[string]bool{}
	for _, entry := range r {
		// The others load no code by such a name.
		inStrings[entry.language.Name] = entry.language.Lexical != nil || entry.language.OpenNames
	}
	for _, file := range head.Files() {
		language := languages.For(file.Path)
		if len(r) == 0 || !file.IsRegular() || ignored(file.Path) || prose.MatchString(file.Path) ||
			language != nil && !inStrings[language.Name] || head.Size(file) > maxSettings {
			continue
		}
		content, err := head.Content(file)
		if err != nil {
			return err
		}
		if text := string(content); language != nil {
			r.searchText(file.Path, text, true, report)
		} else if !strings.Contains(text, "\x00") {
			r.searchText(file.Path, text+"\n"+path.Base(file.Path), false, report)
		}
	}
	return context.Cause(ctx)
}

func (r retiredNames) searchText(file, text string, isSource bool, report *Report) {
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		for written, entry := range r.standingIn(line, isSource) {
			finding := check.Finding{
				Rule: "stale-name", Path: file, Line: index + 1, FromPath: entry.from, FromLine: 1,
				Message: fmt.Sprintf("This still names %s, which has left %s. Keep that name working, since repointing this is more than a move.", written, entry.from),
			}
			if !isSource && index == len(lines)-1 {
				finding.Line = 0 // it is the file's own name
			}
			report.add(finding)
		}
	}
}

// standingIn gives the retired names of a line, as they are written.
func (r retiredNames) standingIn(line string, isSource bool) map[string]retired {
	if isSource && (!strings.ContainsAny(line, `"':`) || commentLine.MatchString(line)) {
		return nil
	}
	standing := map[string]retired{}
	if !isSource {
		line = importInText.ReplaceAllString(line, "$1.$2")
		if run := moduleToRun.FindStringSubmatch(line); run != nil && r[run[1]].from != "" {
			standing[run[1]] = r[run[1]]
		}
	}
	for _, at := range qualifiedName.FindAllStringIndex(line, -1) {
		ahead, written := line[:at[0]], line[at[0]:at[1]]
		entry, found := r.find(written)
		if !found && strings.HasSuffix(ahead, "/") && languages.For(written) == nil {
			entry, found = r.find(strings.ReplaceAll(folders.FindString(ahead), "/", ".") + written)
		}
		if found && strings.HasSuffix(ahead, entry.folder) && (!isSource || isWholeString(ahead, line[at[1]:]) || entryPoint.MatchString(line)) {
			standing[written] = entry
		}
	}
	return standing
}

// find looks for a retired name at the start of a written one, or after a key's colon.
func (r retiredNames) find(written string) (retired, bool) {
	for more := true; more; _, written, more = strings.Cut(written, ":") {
		for name := dots.Replace(written); strings.Contains(name, "."); name = name[:strings.LastIndexByte(name, '.')] {
			if entry, found := r[name]; found {
				return entry, true
			}
		}
	}
	return retired{}, false
}

// isWholeString reports whether a name fills its quotes, but for an entry point's "name = " and extras, a factory's call, or an assembly after a comma.
func isWholeString(ahead, behind string) bool {
	return stringEnd.MatchString(behind) && stringStart.MatchString(ahead)
}

var (
	stringStart = pattern.Lazy(`(^|[^\pL\pN"'])[a-z]?["']([\w.-]+ ?= ?)?$`)
	stringEnd   = pattern.Lazy(`^(,|(\(\)| ?\[[\w, ]*\])?["'])`)
	// entryPoint is a line that can only stand in a string of several lines.
	entryPoint  = pattern.Lazy(`^\s*[\w.-]+ ?= ?[\w.]+:[\w.]+\s*$`)
	commentLine = pattern.Lazy(`^\s*(#|//|/\*|\* )`)
)
