package reviewtext

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
)

// The parts of the forms that may follow an approving word.
const (
	someCommit = `(?:(?:the )?(?:current |exact )?(?:commit|head|revision|sha) )?[0-9a-f]{4,64}`
	theWhole   = `(?:fix(?:es)?|changes?|patch|pr|pull request|diff|delta|commits?|branch|revision|refactor(?:ing)?|move|split|update|work|feature|implementation|code)`
	faults     = `(?:blockers?|issues?|findings?|problems?|concerns?|defects?|bugs?|regressions?|objections?|failures?|changes|fixes|action|items?)`
	remarks    = `(?:nits?|nitpicks?|comments?|notes?|suggestions?|remarks?|observations?|follow-?ups?)`
	slight     = `(?:minor|small|tiny|optional|non-?blocking|low|inline|style|cosmetic|p3)`
	some       = `(?:\d+|an?|one|two|three|four|five|some|a few|a couple of)`
	grave      = `(?:blocking|new|open|remaining|further|other|actionable|critical|major|significant|outstanding|correctness|security|material|must-fix|p[0-3](?:/p[0-3])*|or)`
	sound      = `(?:correct|sound|fine|good|great|solid|clean|safe|right|complete|green|small|minimal|(?:well[ -])?tested|covered|verified|fixed|resolved|addressed|lifted|cleared|` +
		`closed|handled|retried|behaviou?r-preserving|unchanged|preserved|` +
		`an? (?:(?:pure|mechanical|clean|plain|simple|small|clear|straightforward) )+(?:move|split|rename|refactor(?:ing)?|clean-?up|fix|improvement))`
	// does is a verb that tells what the change achieves.
	does = `(?:(?:correctly|properly) \pL+s|(?:(?:also|still|now|correctly|properly) )*(?:handles|fixes|resolves|addresses|closes|preserves|covers|matches|` +
		`simplifies|improves|releases|rejects|retries|returns|validates|removes|makes|adds (?:an? )?(?:\pL+ )?tests?))`
	subjectWords = `([\pL\pN_./#-]+(?: [\pL\pN_./#-]+){0,5}?)`
)

var (
	clauseBreak = pattern.Lazy(`(?i)[,;:()\[\]|—–]| -+(?: |$)| and | because | since `)
	praise      = pattern.Lazy(`[✅✔☑👍🚀🎉🟢\x{fe0f}]|!`)
	pointer     = pattern.Lazy(`(?i)(?:^| )(?:(?:at|for|on|of|as of|on top of|from) |@ ?|base )` + someCommit + `(?:\.{2,3}[0-9a-f]{4,64})?\b`)
	// approving lists the forms of a clause. What one captures is free text, which has to be a plain subject.
	approving = pattern.Lazy(`(?i)^(?:as |with )?(?:` + strings.Join([]string{
		``, `yes|true|overall|is|final|from (?:me|my side)|tested locally|feel free to merge`, approveWords, someCommit,
		`(?:very |really )?` + sound + `|much (?:better|clearer|simpler)(?: now)?|(?:nice|good|great) (?:tests|(?:test )?coverage)`,
		`(?:thanks|thank you)(?: a lot| (?-i:\p{Lu}\p{Ll}+)| for (?:the |this |fixing this|addressing (?:my|the) )?(?:quick )?(?:` + theWhole + `|` + remarks + `)?)?`,
		`(?:looks|all) (?:good|great|fine)(?: to me)?|(?:nice|good|great) (?:work|job|fix|catch|cleanup)|(?:good|safe|ready|ok) (?:to|for) (?:go|merge|ship|land)|for merge`,
		`(?:was|previously|after) (?:` + blockWords + `|\d+ rounds?)|(?:first|second|third) (?:round|review|pass)|round \d+|re-?review|f-?\d+|confidence (?:high|[\d.]+%?)|high confidence`,
		`(?:(?:i|we) (?:found|see|have) )?(?:no|0|zero)(?: ` + grave + `)* (?:` + faults + `|` + remarks + `|blocking|critical|major|p[0-3]|failed)` +
			`(?: above p[23])?(?: (?:were |was |are )?(?:found|remains?|left|required|needed|identified))?(?: in (?:the|this) ` + theWhole + `)?`,
		`nothing(?: ` + grave + `| blocks| to (?:fix|add|flag))(?: found| remains)?`,
		`(?:only )?(?:` + some + ` )?(?:(?:` + slight + ` )*` + remarks + `|(?:` + slight + ` )+` + faults + `|` + slight + `)(?: below| inline)?`,
		`for (?:the|this|these) (?:` + theWhole + `|` + subjectWords + ` (?:fix|refactor(?:ing)?|move|split|feature|patch|pr|pull request))`,
		subjectWords + `(?: (?:is|are|was|were|looks?|has been|have been)(?: now| all)? ` + sound + `| (?:now |all )?pass(?:e[sd])?)`,
		`(?:` + subjectWords + ` )?` + does + `((?: [\pL\pN_./#-]+){0,12})`,
		`(?:all|both)(?: ` + some + `)?(?: prior| previous| earlier)? ` + faults + ` ` + sound,
	}, "|") + `)$`)
	// qualifiers join clauses, deny, or pick out a part, and so stand in no plain subject.
	qualifiers = syntax.NewWords(`if unless until till once when whenever while where whether after before upon pending provided providing assuming supposing given
		barring save except excepting excluding bar but yet though although however albeit despite notwithstanding modulo minus sans without apart aside besides
		than as so or nor not no none never neither nothing only just mostly partly hardly barely almost nearly otherwise else other rest part parts half portion most
		some few many several that which who i we you they me us my your it's will would shall should can could may might must need needs to be make sure ensure
		check confirm verify wait hold hope hopefully presumably probably maybe perhaps assume doubt think subject contingent conditional condition depending proviso
		iff unsure unconvinced uncertain partially moment event day effective merge zero one worse`)
	// wanting is a clause that asks for work, counts a part, or starts a condition with harmless words.
	wanting = pattern.Lazy(`(?i)^with (?:(?:` + some + `|` + slight + `) )*(?:fix|change)|^(?:with )?(?:` + some + ` )?(?:` + slight + ` )+\pL+ (?:required|needed)|\d+ (?:out )?of \d|^(?:in|on|at) `)
)

// isPlainApproval reports whether all that follows an approving word in its sentence has a known form that holds nothing back.
func isPlainApproval(rest string) bool {
	for _, clause := range clauseBreak.Split(praise.ReplaceAllString(rest, ""), -1) {
		clause = strings.Join(strings.Fields(pointer.ReplaceAllString(clause, "")), " ")
		match := approving.FindStringSubmatch(clause)
		if match == nil || wanting.MatchString(clause) {
			return false
		}
		if subject := strings.Fields(strings.ToLower(strings.Join(match[1:], " "))); slices.ContainsFunc(subject, func(word string) bool { return qualifiers[word] }) {
			return false
		}
	}
	return true
}
