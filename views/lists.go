package views

import "slices"

func firstOf[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// partition keeps the order on both sides.
func partition[T any](list []T, test func(T) bool) (passed, rest []T) {
	for _, each := range list {
		if test(each) {
			passed = append(passed, each)
		} else {
			rest = append(rest, each)
		}
	}
	return passed, rest
}

// distinct drops blanks and repeats, and keeps the order.
func distinct(values []string) (kept []string) {
	for _, value := range values {
		if value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
