package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"unicode/utf8"
)

const minKeyLength = 32

// Faults of the secret key.
var (
	ErrShortKey = fmt.Errorf("the secret key must have %d characters or more", minKeyLength)
	ErrNoKey    = errors.New("a Postgres database needs a secret key")
	ErrWrongKey = errors.New("it was encrypted with another secret key")
)

// keys are derived from the secret key, one for each use.
type keys struct {
	sealer      cipher.AEAD
	fingerprint []byte
}

func tooShort(secret string) bool { return utf8.RuneCountInString(secret) < minKeyLength }

func deriveKeys(secret string) (keys, error) {
	derived, err := hkdf.Key(sha256.New, []byte(secret), nil, "tenon store", 64)
	if err != nil {
		return keys{}, err
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return keys{}, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return keys{sealer: sealer, fingerprint: derived[32:]}, err
}

// Fingerprint names data such that nobody without the secret key can test a guess at it.
func (s *Store) Fingerprint(data []byte) string {
	mac := hmac.New(sha256.New, s.keys.fingerprint)
	mac.Write(data)
	return hex.EncodeToString(mac.Sum(nil))
}

// seal encrypts data for one place, so that one row's bytes are of no use in another.
func (k keys) seal(data []byte, place string) []byte {
	return k.sealer.Seal(nil, nil, data, []byte(place))
}

// open is ErrWrongKey unless these keys sealed the data for this place.
func (k keys) open(sealed []byte, place string) ([]byte, error) {
	data, err := k.sealer.Open(nil, nil, sealed, []byte(place))
	if err != nil {
		return nil, ErrWrongKey
	}
	return data, nil
}
