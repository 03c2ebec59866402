package runtime

import (
	"iter"
	"strings"
)

// A step's address names it within its run, such as each[3]/helper/round/2/call/0. A node's path,
// such as each[3]/helper, is its address too, unless it is a tool or within one: all its calls share one path.

// under reports whether a step lies within an address.
func under(step, address string) bool {
	rest, ok := strings.CutPrefix(step, address)
	return ok && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "["))
}

// around yields each address that a step is under, the outermost first.
func around(step string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(step) {
			if (step[i] == '/' || step[i] == '[') && !yield(step[:i]) {
				return
			}
		}
	}
}

// itemOf returns the address of the innermost item or turn that a step is under, or "".
func itemOf(step string) string { return step[:strings.LastIndex(step, "]/")+1] }
