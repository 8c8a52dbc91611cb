package sandbox

import (
	"os"
	"path/filepath"
)

// trustVariables name the certificates that package managers trust, such as a company's own authority.
var trustVariables = []string{
	"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT", "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO",
}

// trustedCertificates gives those that name a file which every account may read. Any other may hold a private key.
func trustedCertificates() map[string]string {
	found := map[string]string{}
	for _, variable := range trustVariables {
		file := os.Getenv(variable)
		if info, err := os.Stat(file); err == nil && filepath.IsAbs(file) && info.Mode().IsRegular() && info.Mode()&0o004 != 0 {
			found[variable] = file
		}
	}
	return found
}
