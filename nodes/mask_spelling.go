package nodes

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// escapes are what an escape starts with in a URL, JSON and HTML.
	escapes = `%\&`
	// undecided is the width of a spelling that the text still to come may complete.
	undecided = -1
	// maxBackslashes is what JSON three deep puts before a quote.
	maxBackslashes = 7
	// longestEscape is the room that a surrogate pair takes there.
	longestEscape = 2 * (maxBackslashes + len("u0000"))
	longestEntity = len("&#x10FFFF;")
)

// spells returns how many bytes at the start of text spell the secret, or 0, or undecided.
func spells(text, secret string, more bool) (n int) {
	switch {
	case strings.HasPrefix(text, secret):
		return len(secret)
	case more && strings.HasPrefix(secret, text):
		return undecided
	case text[0] != secret[0] && strings.IndexByte(escapes+"+", text[0]) < 0:
		return 0
	}
	if n = spellsWith(escapes, text, secret, more); n != 0 || !strings.ContainsAny(secret, escapes) {
		return n
	}
	// The secret's own characters may have been taken for escapes of another kind than the one in use.
	for i := 0; i < len(escapes) && n == 0; i++ {
		n = spellsWith(escapes[i:i+1], text, secret, more)
	}
	return n
}

func spellsWith(escapes, text, secret string, more bool) (n int) {
	for secret != "" {
		rest := text[n:]
		if more && (rest == "" || len(rest) < longestEscape && strings.IndexByte(escapes, rest[0]) >= 0) {
			return undecided
		}
		width, spelled := spellsNext(escapes, rest, secret)
		if width == 0 {
			return 0
		}
		n, secret = n+width, secret[spelled:]
	}
	return n
}

// spellsNext returns how many bytes of text spell how many at the start of the secret.
func spellsNext(escapes, text, secret string) (width, spelled int) {
	if text == "" {
		return 0, 0
	}
	is := func(b byte) bool { return b == secret[0] || b == '+' && secret[0] == ' ' }
	var char string
	switch first := text[0]; {
	case strings.IndexByte(escapes, first) < 0:
	case first == '%':
		for _, escape := range [...]string{"%25", "%"} { // A URL inside another's query is escaped again.
			if code, ok := hexAfter(text, escape, 2); ok && is(byte(code)) {
				return len(escape) + 2, 1
			}
		}
	case first == '\\':
		char, width = unescapeJSON(text, secret[0])
	case first == '&':
		char, width = "&", 1
	}
	if char == "&" && strings.Contains(escapes, "&") { // JSON may have escaped the start of HTML's escape.
		if entity, n := unescapeHTML(text[width:]); n > 0 && strings.HasPrefix(secret, entity) {
			char, width = entity, width+n
		}
	}
	switch {
	case char != "" && strings.HasPrefix(secret, char):
		return width, len(char)
	case is(text[0]):
		return 1, 1
	}
	return 0, 0
}

// unescapeJSON reads the character that backslashes lead to, where next is the one that is wanted.
func unescapeJSON(text string, next byte) (char string, width int) {
	unit, width := codeUnit(text)
	if low, more := codeUnit(text[width:]); utf16.IsSurrogate(unit) && more > 0 {
		unit, width = utf16.DecodeRune(unit, low), width+more
	}
	switch n := backslashes(text); {
	case next == '\\' && n > 1:
		return `\`, 2
	case width > 0 && utf8.ValidRune(unit):
		return string(unit), width
	case n == len(text):
		return "", 0
	case text[n] == 'n' && next == '\n':
		return "\n", n + 1
	default:
		return text[n : n+1], n + 1
	}
}

// unescapeHTML reads what follows an ampersand.
func unescapeHTML(text string) (char string, width int) {
	width = strings.IndexByte(text[:min(len(text), longestEntity)], ';') + 1
	if char = html.UnescapeString("&" + text[:width]); utf8.RuneCountInString(char) != 1 {
		return "", 0
	}
	return char, width
}

func codeUnit(text string) (unit rune, width int) {
	n := backslashes(text)
	if code, ok := hexAfter(text[n:], "u", 4); ok && n > 0 {
		return rune(code), n + len("u0000")
	}
	return 0, 0
}

func backslashes(text string) (n int) {
	for n < min(len(text), maxBackslashes) && text[n] == '\\' {
		n++
	}
	return n
}

func hexAfter(text, prefix string, digits int) (code uint64, ok bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok || len(rest) < digits || strings.Trim(rest[:digits], "0123456789abcdefABCDEF") != "" {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[:digits], 16, 16)
	return code, err == nil
}
