package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"time"

	"tenon/store"
)

const (
	// browserCookie marks a browser in which a person has signed in before. It signs nobody in.
	browserCookie = "tenon_browser"
	browserLife   = 365 * 24 * time.Hour
)

// allowances are what a try at a password spends. One address cannot use up an email's, which refills faster than that
// address may try. Many can, so a browser that the person has used has an allowance of its own, which no stranger can touch.
func allowances(email, network, knownBrowser string) []store.Allowance {
	if knownBrowser != "" {
		return []store.Allowance{{Name: "browser " + knownBrowser, Burst: 10, Every: time.Minute}}
	}
	email = strings.ToLower(strings.TrimSpace(email))
	return []store.Allowance{
		{Name: "pair " + network + " " + email, Burst: 5, Every: time.Minute},
		{Name: "address " + network, Burst: 50, Every: 10 * time.Second},
		{Name: "email " + email, Burst: 25, Every: 30 * time.Second},
	}
}

// checkPassword returns the user whose password this is. An email with no account is counted, timed and answered like any other.
// browser is the value of browserCookie.
func (s *Server) checkPassword(ctx context.Context, email, password, browser string) (_ store.User, right bool, _ error) {
	u, err := s.store.UserByEmail(ctx, email)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return u, false, err
	}
	if nonce, _, _ := strings.Cut(browser, "."); subtle.ConstantTimeCompare([]byte(browser), []byte(s.browserMark(u, nonce))) != 1 {
		browser = ""
	}
	// The try is spent first, so that many at once get no more than one after another would.
	spent := allowances(email, callerOf(ctx).network(), browser)
	wait, err := s.store.Try(ctx, time.Now(), spent)
	if err != nil {
		return u, false, err
	}
	if wait > 0 {
		return u, false, refuse(http.StatusTooManyRequests, "too_many_tries", "too many wrong passwords were tried").after(wait)
	}
	if !s.passwords.verify(password, u.PasswordHash) {
		return u, false, nil
	}
	return u, true, s.store.ReturnTry(ctx, spent)
}

// browserMark holds for one person, until their password changes.
func (s *Server) browserMark(u store.User, nonce string) string {
	return nonce + "." + s.store.Fingerprint([]byte(strings.Join([]string{browserCookie, u.ID, u.PasswordHash, nonce}, " ")))
}

func (s *Server) markBrowser(ctx context.Context, u store.User) http.Cookie {
	return cookie(ctx, browserCookie, s.browserMark(u, rand.Text()), browserLife)
}
