package nodes

import (
	"net/http"
	"strconv"
	"time"
)

// StatusFailure classes an HTTP reply whose status is not success. The caller gives it a Cause.
func StatusFailure(response *http.Response, write bool, now time.Time) *Failure {
	status := response.StatusCode
	failure := &Failure{Status: status, Refused: status/100 == 4 || Moved(status), RetryAfter: RetryAfter(response.Header, now)}
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		failure.Refused, failure.Transient = true, true
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout:
		failure.Transient = !write
	}
	return failure
}

// Moved reports whether a status is a redirect that says the request was not carried out.
func Moved(status int) bool {
	return status == http.StatusMovedPermanently || status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

// RetryAfter is the wait that a reply asks for, or 0.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	asked := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(asked); err == nil {
		return max(at.Sub(now), 0)
	}
	return 0
}
