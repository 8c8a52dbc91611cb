// Package signing owns Ed25519 keys and the signature on a request. docs/reference/api.md gives the format.
package signing

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"assay/internal/engine/pattern"
)

const (
	// Scheme starts the Authorization header of a signed request.
	Scheme = "Assay-Ed25519"
	// Window is how far a signature's time may be from the server's, either way.
	Window = time.Minute
)

// Target is where a request goes. Its Path has the query, and is escaped as it is sent.
type Target struct{ Method, Host, Path string }

// Signature is what the header says. It holds the body's hash, so that it can be verified before the body is read.
type Signature struct {
	Key      ed25519.PublicKey
	Time     time.Time
	Nonce    string
	bodyHash string
	proof    []byte
}

// Sign gives the Authorization header for one request.
func Sign(key ed25519.PrivateKey, to Target, body []byte, now time.Time) string {
	s := Signature{Time: now, Nonce: rand.Text(), bodyHash: hashOf(body)}
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("%s %s %d %s %s %s", Scheme, encode(PublicOf(key)), now.Unix(), s.Nonce, s.bodyHash, encode(ed25519.Sign(key, s.message(to))))
}

var fields = pattern.Lazy(`^(\S+) +([1-9][0-9]{0,11}) +([A-Za-z0-9_-]{16,64}) +([0-9a-f]{64}) +(\S+)$`)

// Parse reads what follows the scheme in the header.
func Parse(value string) (Signature, error) {
	malformed := errors.New("write it as `" + Scheme + " KEY TIME NONCE BODY-HASH SIGNATURE`, with the key's 32 bytes and the signature " +
		"in base64, Unix seconds, 16 to 64 letters or digits, and a SHA-256 in lower-case hexadecimal")
	parts := fields.FindStringSubmatch(strings.TrimSpace(value))
	if parts == nil {
		return Signature{}, malformed
	}
	key, keyErr := base64.StdEncoding.DecodeString(parts[1])
	seconds, timeErr := strconv.ParseInt(parts[2], 10, 64)
	proof, proofErr := base64.StdEncoding.DecodeString(parts[5])
	if errors.Join(keyErr, timeErr, proofErr) != nil || len(key) != ed25519.PublicKeySize {
		return Signature{}, malformed
	}
	return Signature{Key: key, Time: time.Unix(seconds, 0).UTC(), Nonce: parts[3], bodyHash: parts[4], proof: proof}, nil
}

// Fits reports whether the key signed a request to this target.
func (s Signature) Fits(to Target) bool { return ed25519.Verify(s.Key, s.message(to), s.proof) }

// Covers reports whether this is the body that the header names.
func (s Signature) Covers(body []byte) bool { return s.bodyHash == hashOf(body) }

// FreshAt reports whether the time is within the Window.
func (s Signature) FreshAt(now time.Time) bool { return now.Sub(s.Time).Abs() <= Window }

func (s Signature) message(to Target) []byte {
	host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(to.Host), ":443"), ":80")
	return []byte(strings.Join([]string{Scheme, to.Method, host, to.Path, strconv.FormatInt(s.Time.Unix(), 10), s.Nonce, s.bodyHash}, "\n"))
}

func hashOf(body []byte) string { return fmt.Sprintf("%x", sha256.Sum256(body)) }
