package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"assay/handlers/api"
	"assay/internal/engine/signing"
	"assay/internal/workflow/account"
	"assay/models"
)

func keyCommand() *cobra.Command {
	return group("key", "Manage the Ed25519 keys that sign requests in place of a token",
		&cobra.Command{
			Use: "new FILE", Short: "Write a new private key to FILE, and its public half to FILE.pub",
			Example: "  assay key new ~/.assay-key", Args: cobra.ExactArgs(1), RunE: newKey,
		},
		keyAddCommand(),
		&cobra.Command{
			Use: "list", Short: "List your keys; an admin gets everyone's",
			Example: "  assay key list", Args: cobra.NoArgs, RunE: withClient(listKeys),
		},
		&cobra.Command{
			Use: "retire ID", Short: "End a key for good",
			Example: "  assay key retire 3", Args: cobra.ExactArgs(1), RunE: withClient(retireKey),
		},
	)
}

func newKey(cmd *cobra.Command, args []string) error {
	public, private, err := signing.NewKey()
	if err != nil {
		return err
	}
	path, line, fingerprint := args[0], signing.Line(public), signing.Fingerprint(public)
	if err := writeKeyFile(path, private); err != nil {
		return err
	}
	if err := writeKeyFile(path+".pub", []byte(line+"\n")); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return answer(cmd, map[string]string{"file": path, "public_key": line, "fingerprint": fingerprint}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote the key %s.\nRegister it with `assay key add %s.pub`, then set ASSAY_KEY to %[2]s.\n", fingerprint, path)
	})
}

func writeKeyFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a key is never overwritten; choose another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func keyAddCommand() *cobra.Command {
	var in account.KeyInput
	cmd := &cobra.Command{
		Use: "add FILE", Short: "Register a key with the server. Of a private key, only the public half is sent",
		Example: "  assay key add ~/.assay-key.pub --account coder --label laptop",
		Args:    cobra.ExactArgs(1),
		RunE: withClient(func(cmd *cobra.Command, server *client, args []string) (err error) {
			if in.PublicKey, err = publicLineOf(args[0]); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			var key models.SigningKey
			err = server.post(cmd.Context(), "/keys", in, &key)
			if refusal, is := errors.AsType[*refusedError](err); is && refusal.status == http.StatusUnauthorized && server.credentials.key != nil {
				return fmt.Errorf("%w\nTo register a first key, unset ASSAY_KEY and set ASSAY_TOKEN", err)
			} else if err != nil {
				return err
			}
			return answer(cmd, &key, func(w io.Writer) { printKey(w, "Added key ", &key) })
		}),
	}
	cmd.Flags().StringVar(&in.Account, "account", "", "register it for the account `NAME`, as an admin may")
	cmd.Flags().StringVar(&in.Label, "label", "", "a `NOTE` on what the key is for (default: its comment)")
	return cmd
}

func publicLineOf(path string) (string, error) {
	content, err := readKeyFile(path)
	if err != nil {
		return "", err
	}
	public, comment, err := signing.ParsePublic(content)
	if errors.Is(err, signing.ErrPrivate) {
		private, err := signing.ParsePrivate(content)
		if err != nil {
			return "", err
		}
		public = signing.PublicOf(private)
	} else if err != nil {
		return "", err
	}
	return strings.TrimSpace(signing.Line(public) + " " + comment), nil
}

func listKeys(cmd *cobra.Command, server *client, _ []string) error {
	var list api.KeyList
	if err := server.get(cmd.Context(), "/keys", &list); err != nil {
		return err
	}
	return answer(cmd, list, func(w io.Writer) {
		if len(list.Keys) == 0 {
			fmt.Fprintln(w, "You have no key. `assay key new FILE` makes one.")
		}
		for _, key := range list.Keys {
			printKey(w, "", key)
		}
	})
}

func retireKey(cmd *cobra.Command, server *client, args []string) error {
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a key's id; `assay key list` shows it first on each line", args[0])
	}
	var key models.SigningKey
	if err := server.call(cmd.Context(), http.MethodDelete, fmt.Sprintf("/keys/%d", id), nil, &key); err != nil {
		return err
	}
	return answer(cmd, &key, func(w io.Writer) { printKey(w, "Retired key ", &key) })
}

func printKey(w io.Writer, lead string, key *models.SigningKey) {
	fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("%s%d  %s  %s  %s", lead, key.ID, key.Account.Name, key.Fingerprint, key.Label)))
}
