package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"assay/internal/engine/pattern"
)

// Surface configures the surface check.
type Surface struct {
	// Modules are source files, folders or globs.
	Modules []string `yaml:"modules"`
}

func (s *Surface) validate() (err error) {
	for i, module := range s.Modules {
		if s.Modules[i], err = LocalPath("surface.modules", module); err != nil {
			return err
		}
		if !doublestar.ValidatePattern(s.Modules[i]) {
			return fmt.Errorf("surface.modules: %q is not a valid pattern; check its brackets", module)
		}
	}
	return nil
}

// Ratchet configures the ratchet check. The budgets have a file of their own.
type Ratchet struct {
	ForbidRaises bool `yaml:"forbid_raises"`
}

// Command is a check of the repository's own: a shell line that passes when it exits 0.
type Command struct {
	Command  string `yaml:"command"`
	Advisory bool   `yaml:"advisory"`
}

// UnmarshalYAML also takes the line alone.
func (c *Command) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(&c.Command) == nil {
		return nil
	}
	type fields Command
	return unmarshal((*fields)(c))
}

var checkName = pattern.Lazy(`^[a-z][a-z0-9_-]{0,39}$`)

func validateCommands(commands map[string]Command) error {
	var problems []error
	for name, command := range commands {
		if !checkName.MatchString(name) {
			problems = append(problems, fmt.Errorf("checks: %q cannot name a check; use small letters, digits and dashes", name))
		}
		if strings.TrimSpace(command.Command) == "" {
			problems = append(problems, fmt.Errorf("checks.%s needs a command", name))
		}
	}
	return errors.Join(problems...)
}
