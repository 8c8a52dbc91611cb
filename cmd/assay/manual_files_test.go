package main

import (
	"path"
	"reflect"
	"strings"
	"testing"

	"assay/internal/engine/policy"
	"assay/internal/engine/replay/scenario"
)

// exampleFile gives the path in a YAML example's first comment. An example with none is taken for a policy.
func exampleFile(example string) string {
	if rest, isNamed := strings.CutPrefix(example, "# "); isNamed {
		return strings.Fields(rest)[0]
	}
	return policy.Path
}

// loadScenarios loads each combination of a scenario, with the shared steps of its own page. Any file to upload exists.
func loadScenarios(file, example string, page *manualPage) error {
	read := func(wanted string) ([]byte, error) {
		for _, other := range page.yaml {
			if exampleFile(other) == wanted {
				return []byte(other), nil
			}
		}
		return []byte{}, nil
	}
	combinations, err := scenario.Combinations(file, []byte(example))
	for _, combination := range combinations {
		if _, err := scenario.Load(scenario.Source{Path: file, Content: []byte(example), Combination: combination, Read: read}); err != nil {
			return err
		}
	}
	return err
}

func TestTheManualsPoliciesAndScenariosParse(t *testing.T) {
	t.Parallel()
	policies, scenarios := 0, 0
	for name, page := range readManual(t) {
		for _, example := range page.yaml {
			var err error
			switch file := exampleFile(example); {
			case file == policy.Path:
				policies++
				_, err = policy.Parse([]byte(example))
			case path.Dir(file) == policy.Dir+"golden" && !scenario.IsShared(file):
				scenarios++
				err = loadScenarios(file, example, page)
			}
			if err != nil {
				t.Errorf("%s: %v\nMend the example, or name its file in a first comment:\n%s", name, err, example)
			}
		}
	}
	if policies == 0 || scenarios == 0 {
		t.Errorf("found %d policies and %d scenarios", policies, scenarios)
	}
}

// policyKeys lists the keys under prefix as the reference writes them.
func policyKeys(prefix string, kind reflect.Type) (keys []string) {
	isDescribedElsewhere := strings.HasPrefix(prefix, "projects[].") || prefix == "golden.volatile"
	switch {
	case isDescribedElsewhere:
	case kind.Kind() == reflect.Pointer:
		return policyKeys(prefix, kind.Elem())
	case kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct:
		return policyKeys(prefix+"[]", kind.Elem())
	case kind.Kind() == reflect.Map && kind.Elem().Kind() == reflect.Struct:
		return policyKeys(prefix+".NAME", kind.Elem())
	case kind.Kind() == reflect.Struct:
		for field := range kind.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
				keys = append(keys, policyKeys(strings.TrimPrefix(prefix+"."+name, "."), field.Type)...)
			}
		}
	}
	if keys == nil {
		return []string{prefix}
	}
	return keys
}

func TestTheManualListsEveryPolicyKey(t *testing.T) {
	t.Parallel()
	const file = "docs/reference/policy.md"
	reference := readManual(t)[file].text
	for _, key := range policyKeys("", reflect.TypeFor[policy.Policy]()) {
		if !strings.Contains(reference, "`"+key+"`") {
			t.Errorf("%s does not list `%s`", file, key)
		}
	}
}
