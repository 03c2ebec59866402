package nodes

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// shortestSecret keeps a placeholder key such as "x" from garbling every text that has an x.
const shortestSecret = 8

// Masked is what Mask leaves in place of a secret.
const Masked = "[secret]"

// A Masker hides secrets in text that came from outside: as they are or in base64, and with
// any of their characters escaped as in a URL, JSON or HTML. A nil one hides nothing.
type Masker struct {
	// secrets has the longest first, so that one which holds another is hidden whole.
	secrets []string
	// starts marks the bytes that a secret's spelling can begin with.
	starts [256]bool
}

// Mask hides the connection's secrets in one text. For many, keep its Masker.
func (c Connection) Mask(text string) string { return c.Masker().Mask(text) }

// Masker returns one for the secrets that the connection has now, or nil if it has none.
func (c Connection) Masker() *Masker {
	var forms []string
	for _, secret := range c.secrets() {
		if len(secret) < shortestSecret {
			continue
		}
		forms = append(append(forms, secret), inBase64(secret)...)
		if strings.Contains(secret, "%") { // Escaped once, it could be taken for another that is escaped twice.
			forms = append(forms, url.QueryEscape(secret), url.PathEscape(secret))
		}
	}
	if forms == nil {
		return nil
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	m := &Masker{secrets: slices.Compact(forms)}
	for _, form := range m.secrets {
		m.starts[form[0]] = true
	}
	for _, escape := range escapes + "+" {
		m.starts[escape] = true
	}
	return m
}

func (c Connection) secrets() []string {
	secrets := []string{c.APIKey, c.SigningSecret, strings.TrimPrefix(c.SigningSecret, "whsec_"), c.ClientSecret}
	if c.Password != c.Username { // The username is shown to all, and may be a word such as postgres.
		secrets = append(secrets, c.Password)
	}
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
	return secrets
}

var urlAlphabet = strings.NewReplacer("+", "-", "/", "_")

// inBase64 gives the characters that a secret alone decides in a longer text's base64, for each of the three places where it can start.
func inBase64(secret string) (forms []string) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), secret...))
		own := encoded[(offset*8+5)/6 : (offset+len(secret))*8/6]
		forms = append(forms, own, urlAlphabet.Replace(own))
	}
	return forms
}

// Mask returns the text with Masked in place of each secret.
func (m *Masker) Mask(text string) string {
	masked, _ := m.scan(text, false)
	return masked
}

// Stream passes text on piece by piece, masked as Mask would the whole. It holds back
// what may be the start of a secret, until more comes or end is called.
func (m *Masker) Stream(to func(string)) (write func(string), end func()) {
	var held string
	pass := func(text string, more bool) {
		if text, held = m.scan(text, more); text != "" {
			to(text)
		}
	}
	return func(piece string) { pass(held+piece, true) }, func() { pass(held, false) }
}

// scan masks a text. If more is to come, it stops where that could make a secret, and returns the rest.
func (m *Masker) scan(text string, more bool) (masked, rest string) {
	if m == nil {
		return text, ""
	}
	var out strings.Builder
	copied, i := 0, 0
	for i < len(text) {
		width := 0
		if m.starts[text[i]] {
			width = m.match(text[i:], more)
		}
		if width == undecided {
			break
		}
		if width > 0 {
			out.WriteString(text[copied:i] + Masked)
			copied = i + width
		}
		i = max(i+1, copied)
	}
	return out.String() + text[copied:i], text[i:]
}

// match returns how many bytes at the start of text spell a secret, or 0, or undecided.
func (m *Masker) match(text string, more bool) int {
	for _, secret := range m.secrets {
		if width := spells(text, secret, more); width != 0 {
			return width
		}
	}
	return 0
}
