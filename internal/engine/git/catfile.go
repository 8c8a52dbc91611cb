package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

var errMissing = errors.New("it is missing")

// catFile asks one `git cat-file` about objects. The process starts on first use.
type catFile struct {
	command *exec.Cmd

	mu       sync.Mutex
	requests io.WriteCloser
	replies  *bufio.Reader
	// sizes holds those that are known, by id.
	sizes map[string]int64
}

func (r *Repo) catFile(ctx context.Context) *catFile {
	return &catFile{command: r.command(ctx, "cat-file", "--batch-command"), sizes: map[string]int64{}}
}

func (c *catFile) start() error {
	requests, err := c.command.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := c.command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := c.command.Start(); err != nil {
		return err
	}
	c.requests, c.replies = requests, bufio.NewReader(replies)
	return nil
}

// ask sends one command about an object of some kind, and reads the first line of the reply.
func (c *catFile) ask(verb, kind, name string) (id string, size int64, err error) {
	if strings.Contains(name, "\n") {
		return "", 0, errMissing
	}
	if c.requests == nil {
		if err := c.start(); err != nil {
			return "", 0, err
		}
	}
	if _, err := io.WriteString(c.requests, verb+" "+name+"\n"); err != nil {
		return "", 0, err
	}
	header, err := c.replies.ReadString('\n')
	if err != nil {
		return "", 0, err
	}
	fields := strings.Fields(header) // the id, the kind and the size, or the name and "missing"
	if len(fields) == 3 && fields[1] == kind {
		if size, err := strconv.ParseInt(fields[2], 10, 64); err == nil {
			return fields[0], size, nil
		}
	}
	return "", 0, errMissing
}

// treeOf gives the id of a commit's tree.
func (c *catFile) treeOf(commit string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, _, err := c.ask("info", "tree", commit+"^{tree}")
	return id, unreadable(commit, err)
}

func (c *catFile) size(id string) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if size, known := c.sizes[id]; known {
		return size, nil
	}
	_, size, err := c.ask("info", "blob", id)
	if err == nil {
		c.sizes[id] = size
	}
	return size, unreadable(id, err)
}

// read follows a size that succeeded: the content of another kind of object would be left unread.
func (c *catFile) read(id string) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, size, err := c.ask("contents", "blob", id)
	if err != nil {
		return nil, unreadable(id, err)
	}
	content := make([]byte, size+1) // a newline follows each object
	if _, err := io.ReadFull(c.replies, content); err != nil {
		return nil, unreadable(id, err)
	}
	return content[:size:size], nil
}

func unreadable(name string, err error) error {
	if err != nil {
		return fmt.Errorf("git cannot read object %s: %w", name, err)
	}
	return nil
}

func (c *catFile) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.requests != nil {
		_ = c.requests.Close()
		_ = c.command.Wait()
	}
}
