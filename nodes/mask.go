package nodes

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// shortestSecret keeps a placeholder key such as "x" from garbling every text that has an x.
const shortestSecret = 8

// Masked is what Mask leaves in place of a secret.
const Masked = "[secret]"

// Mask hides the connection's secrets in text that came from outside: as they are, as
// basic authentication sends them, and with any of their bytes escaped for a URL or by a backslash.
func (c Connection) Mask(text string) string {
	if len(text) < shortestSecret {
		return text
	}
	for _, secret := range c.secrets() {
		if text = strings.ReplaceAll(text, secret, Masked); strings.ContainsAny(text, `%+\`) {
			text = maskEscaped(text, secret, "%")
		}
		if strings.Contains(text, "%25") { // A URL inside another's query is escaped again.
			text = maskEscaped(text, secret, "%25")
		}
	}
	return text
}

// secrets has the longest first, so that one which holds another is hidden whole.
func (c Connection) secrets() []string {
	secrets := []string{c.APIKey, c.SigningSecret, c.Password, c.ClientSecret}
	pair := func(user, password string) {
		secrets = append(secrets, base64.RawStdEncoding.EncodeToString([]byte(user+":"+password)))
	}
	if c.AuthKind() == AuthBasic {
		pair(cmp.Or(c.Username, c.APIKey), c.Password)
	}
	if c.ClientSecret != "" {
		pair(url.QueryEscape(c.ClientID), url.QueryEscape(c.ClientSecret))
	}
	for _, value := range c.Env {
		// A site's bare address holds no secret, and every link in a server's results starts with it.
		if u, err := url.Parse(value); err != nil || !strings.HasPrefix(u.Scheme, "http") || Origin(u) != strings.TrimSuffix(value, "/") {
			secrets = append(secrets, value)
		}
	}
	if c.Tokens != nil {
		secrets = append(secrets, c.Tokens.Recent()...)
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return secrets
}

// maskEscaped takes escape and two hex digits to stand for a byte.
func maskEscaped(text, secret, escape string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i+len(secret) <= len(text); {
		if n := spells(text[i:], secret, escape); n > 0 {
			out.WriteString(text[copied:i] + Masked)
			copied = i + n
		}
		i = max(i+1, copied)
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// spells returns how many bytes at the start of text spell the secret, or 0.
func spells(text, secret, escape string) (n int) {
	for i := range len(secret) {
		width := spellsByte(text[n:], secret[i], escape)
		if width == 0 {
			return 0
		}
		n += width
	}
	return n
}

func spellsByte(text string, b byte, escape string) (width int) {
	if text == "" {
		return 0
	}
	if text[0] == '%' {
		for _, escape := range [...]string{escape, "%"} {
			if digits, ok := strings.CutPrefix(text, escape); ok && len(digits) >= 2 {
				if code, err := strconv.ParseUint(digits[:2], 16, 8); err == nil && standsFor(byte(code), b) {
					return len(escape) + 2
				}
			}
		}
	}
	switch {
	case text[0] == '\\' && len(text) > 1 && text[1] == b:
		return 2
	case standsFor(text[0], b):
		return 1
	}
	return 0
}

func standsFor(written, b byte) bool { return written == b || written == '+' && b == ' ' }
