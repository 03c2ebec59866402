package model

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const maxNameLength = 64

// WireNames gives each name one that providers accept: at most 64 of [A-Za-z0-9_-].
// The results are distinct and in the same order. A valid name stays as it is, and
// any other gets a digest of itself, so that it does not depend on its neighbours.
func WireNames(names []string) []string {
	wire := make([]string, len(names))
	taken := make(map[string]bool, len(names))
	for i, name := range names {
		if validName(name) && !taken[name] {
			wire[i], taken[name] = name, true
		}
	}
	for i, name := range names {
		for salt := 0; wire[i] == ""; salt++ {
			if made := madeName(name, salt); !taken[made] {
				wire[i], taken[made] = made, true
			}
		}
	}
	return wire
}

func validName(name string) bool {
	return name != "" && len(name) <= maxNameLength && !strings.ContainsFunc(name, foreign)
}

func foreign(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// madeName keeps what is readable of name. It starts with a letter or _, as Gemini demands.
func madeName(name string, salt int) string {
	stem := strings.Join(strings.FieldsFunc(name, foreign), "_")
	if stem == "" || stem[0] <= '9' {
		stem = "tool" + stem
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s", salt, name))
	suffix := fmt.Sprintf("_%x", sum[:3])
	return stem[:min(len(stem), maxNameLength-len(suffix))] + suffix
}
