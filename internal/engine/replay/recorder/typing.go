package recorder

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

const passwordVariable = "TEST_PASSWORD"

// secretField is all there is to go by: a recording does not say what type a field has.
var secretField = pattern.Lazy(`(?i)pass[ _-]?(w|code|phrase)|pwd|secret|token|api[ _-]?key|kennwort|contraseña|(\b|_)(pass|passe|senha|pw|pin|otp|cvv|cvc)(\b|_|\d)`)

func looksSecret(s step) bool {
	return slices.ContainsFunc(slices.Concat(s.Selectors...), secretField.MatchString)
}

// isOverwritten finds the changes that the recorder writes while a field is still being typed in.
func isOverwritten(s step, later []step) bool {
	if s.Type != "change" {
		return false
	}
	i := slices.IndexFunc(later, func(next step) bool { return next.Type != "keyUp" })
	if i < 0 {
		return false
	}
	next := later[i]
	return next.Type == "change" && len(s.AssertedEvents) == 0 && s.Target == next.Target &&
		slices.Equal(s.Frame, next.Frame) && slices.EqualFunc(s.Selectors, next.Selectors, slices.Equal)
}

// findPasswords looks ahead, so that a password is also hidden where another field takes it.
func (c *conversion) findPasswords(steps []step) {
	c.variables = map[scalar]string{}
	for _, s := range steps {
		if s.Type == "change" && s.Value != "" && looksSecret(s) {
			c.variables[s.Value] = ""
		}
	}
}

func (c *conversion) variableFor(password scalar) string {
	if c.variables[password] == "" {
		name := passwordVariable
		if len(c.Secrets) > 0 {
			name = fmt.Sprintf("%s_%d", name, len(c.Secrets)+1)
		}
		c.variables[password], c.Secrets = name, append(c.Secrets, name)
	}
	return c.variables[password]
}

// holdsPassword finds one in the query that a form made.
func (c *conversion) holdsPassword(address string) bool {
	_, query, _ := strings.Cut(address, "?")
	query, _, _ = strings.Cut(query, "#")
	fields, _ := url.ParseQuery(query) // The fields that can be read are enough.
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(fields))...), func(value string) bool {
		_, isPassword := c.variables[scalar(value)]
		return isPassword
	})
}

// change becomes fill, which also chooses from a list.
func (c *conversion) change(s step) {
	_, c.isInPassword = c.variables[s.Value]
	switch {
	case c.isInPassword:
		c.onElement("fill", s, ", value: {env: "+c.variableFor(s.Value)+"}")
	case strings.HasPrefix(string(s.Value), `C:\fakepath\`):
		c.note("a recording does not hold the chosen file; add it to the repository, and write an upload step")
	default:
		c.onElement("fill", s, ", value: "+policy.Quote(string(s.Value)))
	}
}

func modifierOf(key string) (modifier string, isModifier bool) {
	modifier = strings.TrimSuffix(strings.TrimSuffix(key, "Left"), "Right")
	return modifier, slices.Contains([]string{"Alt", "Control", "Meta", "Shift"}, modifier)
}

// keyDown is the whole press, with the modifiers that are down.
func (c *conversion) keyDown(key string) {
	isCharacter := utf8.RuneCountInString(key) == 1
	switch modifier, isModifier := modifierOf(key); {
	case isModifier:
		c.keyUp(key)
		c.held = append(c.held, modifier)
	case slices.Contains([]string{"", "Dead", "Process", "Unidentified", "CapsLock", "AltGraph"}, key):
		// These only compose text, which the next change holds.
	case isCharacter && c.isInPassword:
		c.note("a key in a password field is left out")
	default:
		// A recording from a Mac has Meta for the shortcuts that other systems have under Control.
		chord := strings.Replace(strings.Join(append(slices.Clone(c.held), key), "+"), "Meta+", "ControlOrMeta+", 1)
		c.isInPassword = c.isInPassword && key != "Tab" && key != "Enter"
		c.add("press: %s", policy.Quote(chord))
	}
}

func (c *conversion) keyUp(key string) {
	modifier, _ := modifierOf(key)
	c.held = slices.DeleteFunc(c.held, func(held string) bool { return held == modifier })
}
