package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "refresh the expected output of scripts and the generated docs")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"flatiron": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(t, "testdata/script"))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", repositoryPath(t, "testdata"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    exitsCommand,
			"mkbytes":  mkbytesCommand,
			"cmpbytes": cmpbytesCommand,
			"tidy":     tidyCommand,
		},
	}
}

func repositoryPath(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// exits STATUS PROGRAM ARGS... runs a program and checks its exact exit status.
func exitsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// mkbytes FILE TEXT [COUNT TEXT]... writes exact bytes, spelled with Go's escapes.
func mkbytesCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: mkbytes FILE TEXT [COUNT TEXT]...")
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(spelledBytes(ts, args[1:])), 0o666))
}

// cmpbytes FILE TEXT [COUNT TEXT]... compares a file, stdout or stderr with exact bytes.
func cmpbytesCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: cmpbytes FILE TEXT [COUNT TEXT]...")
	}
	if got, want := ts.ReadFile(args[0]), spelledBytes(ts, args[1:]); got != want {
		ts.Fatalf("%s holds\n%.2000q, want\n%.2000q", args[0], got, want)
	}
}

// tidy checks that no temporary file is left.
func tidyCommand(ts *testscript.TestScript, _ bool, _ []string) {
	if left := temporaries(ts.MkAbs(".")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
}

func temporaries(dir string) []string {
	left, _ := doublestar.Glob(os.DirFS(dir), "**/.flatiron-*")
	return left
}

func spelledBytes(ts *testscript.TestScript, args []string) string {
	unescape := func(text string) string {
		unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\x22`) + `"`)
		ts.Check(err)
		return unquoted
	}
	text := unescape(args[0])
	for pair := range slices.Chunk(args[1:], 2) {
		count, err := strconv.Atoi(pair[0])
		ts.Check(err)
		text += strings.Repeat(unescape(pair[1]), count)
	}
	return text
}
