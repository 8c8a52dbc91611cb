package sandbox_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"assay/internal/engine/sandbox"
)

func TestCommandsTrustTheServersPublicCertificates(t *testing.T) {
	dir := t.TempDir()
	public, private := write(t, filepath.Join(dir, "authority.pem"), "authority"), write(t, filepath.Join(dir, "key.pem"), "key")
	must(t, os.Chmod(public, 0o644))
	t.Setenv("NODE_EXTRA_CA_CERTS", public)
	t.Setenv("PIP_CERT", private)
	t.Setenv("SSL_CERT_FILE", dir)
	shell := shellIn(t, &sandbox.Sandbox{})
	maps.Copy(shell.Env, sandbox.ToolchainVariables())

	exit := run(t, shell, `cat "$NODE_EXTRA_CA_CERTS"; echo " ${PIP_CERT-unset} ${SSL_CERT_FILE-unset}"; ls `+dir)
	if exit.Tail != "authority unset unset\nauthority.pem" {
		t.Errorf("the command saw %q", exit.Tail)
	}
}
