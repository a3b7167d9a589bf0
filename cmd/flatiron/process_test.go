//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A process is a run of a program in a test's folder.
type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

func newProcess(dir string, args ...string) *process {
	p := &process{Cmd: exec.Command(args[0], args[1:]...)}
	p.Dir, p.Stderr = dir, &p.stderr
	p.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return p
}

// expect runs the process, or waits for it, and checks how it ended. A signal is status -1.
func (p *process) expect(t *testing.T, status int, message string) {
	t.Helper()
	if p.Process == nil {
		check(t, p.Start())
	}
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status || !strings.Contains(p.stderr.String(), message) {
		t.Fatalf("%v: status %d, want %d and %q in:\n%s", p.Args, got, status, message, &p.stderr)
	}
}

// dropFile writes a file that arrived a while ago.
func dropFile(t *testing.T, path, text string) {
	t.Helper()
	writeFile(t, path, text)
	check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got := readFile(t, path); got != want {
		t.Fatalf("%s holds %d bytes, %.60q; want %d bytes, %.60q", path, len(got), got, len(want), want)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func expectTidy(t *testing.T, dir string) {
	t.Helper()
	if left := temporaries(dir); len(left) > 0 {
		t.Fatalf("left behind: %v", left)
	}
}

func table(value string, records int) string {
	return "id,note\n" + strings.Repeat("1,"+value+"\n", records)
}

// A killTrial is an in-place batch whose conversion would show if it were done twice.
type killTrial struct {
	dir    string
	backup bool
}

const trialFiles, trialRecords = 3, 200

func newKillTrial(t *testing.T, backup bool) killTrial {
	k := killTrial{t.TempDir(), backup}
	for i := range trialFiles {
		dropFile(t, k.file(i), table("a", trialRecords))
	}
	return k
}

func (k killTrial) file(i int) string { return filepath.Join(k.dir, fmt.Sprintf("%d.csv", i)) }

func (k killTrial) process(wrapper ...string) *process {
	return newProcess(k.dir, append(wrapper, "flatiron", "normalize", ".", "--in-place",
		"--find", "a", "--replace", "aa", fmt.Sprint("--no-backup=", !k.backup))...)
}

// resume checks that each file is whole, and that a rerun finishes the job.
func (k killTrial) resume(t *testing.T) {
	t.Helper()
	old, converted := table("a", trialRecords), table("aa", trialRecords)
	for i := range trialFiles {
		if readFile(t, k.file(i)) != old {
			expectFile(t, k.file(i), converted)
		}
	}
	k.process().expect(t, 0, "0 failed")
	for i := range trialFiles {
		expectFile(t, k.file(i), converted)
		if k.backup {
			expectFile(t, k.file(i)+".bak", old)
			if exists(k.file(i) + ".2.bak") {
				t.Fatal("the rerun made a second backup")
			}
		}
	}
	expectTidy(t, k.dir)
}

func TestStoppedAtAnyMoment(t *testing.T) {
	t.Parallel()
	const moments = 40
	began := time.Now()
	newKillTrial(t, true).process().expect(t, 0, "")
	whole := time.Since(began)
	for moment := range moments {
		trial, signal := newKillTrial(t, moment%2 == 0), syscall.SIGKILL
		if moment%3 == 0 {
			signal = syscall.SIGTERM
		}
		p := trial.process()
		check(t, p.Start())
		time.Sleep(whole * time.Duration(moment) / moments)
		_ = p.Process.Signal(signal)
		_ = p.Wait()
		if signal != syscall.SIGKILL {
			expectTidy(t, trial.dir)
		}
		trial.resume(t)
	}
}

// startWaiting starts a run that has begun its output and is waiting for more input.
func startWaiting(t *testing.T, dir string, args ...string) (*process, io.WriteCloser) {
	p := newProcess(dir, args...)
	stdin, err := p.StdinPipe()
	check(t, err)
	check(t, p.Start())
	_, err = io.WriteString(stdin, table("a", 100_000)) // more than a pipe holds
	check(t, err)
	return p, stdin
}

func TestSignalWhileWaitingForInput(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := t.TempDir()
		writeFile(t, dir+"/out.csv", "old")
		p, _ := startWaiting(t, dir, "flatiron", "normalize", "-o", "out.csv", "--rejects", "bad", "--log", "log")
		check(t, p.Process.Signal(signal))
		_ = p.Wait()
		if p.ProcessState.Success() || !strings.Contains(readFile(t, dir+"/log"), "interrupted") {
			t.Errorf("%v: ended with %v, and logged %s", signal, p.ProcessState, readFile(t, dir+"/log"))
		}
		expectFile(t, dir+"/out.csv", "old")
		expectTidy(t, dir)
	}
}

func TestTwoRunsNeverShareAnOutput(t *testing.T) {
	dir := t.TempDir()
	first, stdin := startWaiting(t, dir, "flatiron", "normalize", "-o", "out.csv")
	newProcess(dir, "flatiron", "normalize", "-o", "out.csv").expect(t, 2, "another flatiron")
	check(t, stdin.Close())
	first.expect(t, 0, "")
	expectFile(t, dir+"/out.csv", table("a", 100_000))
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/in.csv", table("a", 500_000))
	for _, args := range [][]string{{"parse", "--header"}, {"normalize", "--rejects", "bad"}} {
		p := newProcess(dir, append(append([]string{"flatiron"}, args...), "in.csv")...)
		stdout, err := p.StdoutPipe()
		check(t, err)
		check(t, p.Start())
		check(t, stdout.Close())
		if p.expect(t, 141, ""); p.stderr.Len() > 0 {
			t.Errorf("%v said: %s", args, &p.stderr)
		}
		expectTidy(t, dir)
	}
}

func TestFailedWriteKeepsTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	dropFile(t, dir+"/in.csv", table("a", 100_000))
	check(t, os.Mkdir(dir+"/out", 0o777))
	writeFile(t, dir+"/out/in.csv", "old")
	for _, mode := range []string{"--in-place", "-o out/in.csv", "--out-dir out"} {
		newProcess(dir, "sh", "-c", "ulimit -f 64; exec flatiron normalize in.csv --to csv "+mode).expect(t, 2, "cannot write")
		expectFile(t, dir+"/in.csv", table("a", 100_000))
		expectFile(t, dir+"/out/in.csv", "old")
		expectTidy(t, dir)
	}
}

func TestOnlyRegularFilesAreReplaced(t *testing.T) {
	dir := t.TempDir()
	dropFile(t, dir+"/in.csv", table("a", 1))
	check(t, os.Mkdir(dir+"/out", 0o777))
	fifo := dir + "/out/in.csv"
	check(t, syscall.Mkfifo(fifo, 0o666))
	for _, flag := range []string{"-o", "--rejects"} {
		p := newProcess(dir, "flatiron", "normalize", "in.csv", flag, fifo)
		check(t, p.Start())
		if got := readFile(t, fifo); flag == "-o" && got != table("a", 1) {
			t.Errorf("the pipe gave %q", got)
		}
		p.expect(t, 0, "")
	}
	newProcess(dir, "flatiron", "normalize", "in.csv", "--out-dir", "out").expect(t, 2, "only a regular file")
	newProcess(dir, "flatiron", "normalize", fifo, "--in-place").expect(t, 2, "only a regular file")
	if info, err := os.Stat(fifo); err != nil || info.Mode().IsRegular() {
		t.Error("the pipe was replaced")
	}
}

func TestRedirectionOntoAnInput(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/in.csv", table("a", 1))
	for _, line := range []string{"in.csv >> in.csv", "-o in.csv < in.csv"} {
		newProcess(dir, "sh", "-c", "flatiron normalize --to csv "+line).expect(t, 2, "both an input")
	}
	expectFile(t, dir+"/in.csv", table("a", 1))
}

func TestRedirectedOutputStartsOver(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/in.csv", table(`"a\\b"`, 200_000)+`2,"say \"hi\", then go"`+"\n")
	newProcess(dir, "sh", "-c", "flatiron normalize in.csv > out.csv").expect(t, 0, "")
	expectFile(t, dir+"/out.csv", table(`"a\b"`, 200_000)+`2,"say ""hi"", then go"`+"\n")
}

func TestPermissionsAreKept(t *testing.T) {
	dir := t.TempDir()
	for _, mode := range []os.FileMode{0o600, 0o664, 0o440} {
		path := filepath.Join(dir, mode.String()+".csv")
		dropFile(t, path, table("a", 1))
		check(t, os.Chmod(path, mode))
		newProcess(dir, "flatiron", "normalize", path, "--in-place", "--to", "csv").expect(t, 0, "converted")
		for _, path := range []string{path, path + ".bak"} {
			if info, err := os.Stat(path); err != nil || info.Mode() != mode {
				t.Errorf("%s did not keep its mode", path)
			}
		}
	}
}

func TestHardLinks(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/a.csv", table("a", 1))
	for _, name := range []string{"/b.csv", "/kept"} {
		check(t, os.Link(dir+"/a.csv", dir+name))
	}
	newProcess(dir, "flatiron", "normalize", "*.csv", "--in-place", "--jobs=2", "--find=a", "--replace=aa").expect(t, 0, "")
	expectFile(t, dir+"/kept", table("a", 1))
	writeFile(t, dir+"/kept", "tomorrow's")
	for _, name := range []string{"/a.csv", "/b.csv"} {
		expectFile(t, dir+name, table("aa", 1))
		expectFile(t, dir+name+".bak", table("a", 1))
	}
}

func TestBusyInputIsLeftAlone(t *testing.T) {
	const text = "id,note\n1,half a rec"
	modes := []string{"--in-place", "--out-dir=out", "--output=out.csv", "-q"}
	for name, c := range map[string]struct {
		modes []string
		hold  func(f *os.File) error
	}{
		"flock": {modes, func(f *os.File) error { return syscall.Flock(int(f.Fd()), syscall.LOCK_EX) }},
		"fcntl": {modes, func(f *os.File) error {
			return syscall.FcntlFlock(f.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
		}},
		"open for writing": {modes[:3], func(*os.File) error { return nil }},
	} {
		if name == "open for writing" && runtime.GOOS != "linux" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			dropFile(t, dir+"/in.csv", text)
			f, err := os.OpenFile(dir+"/in.csv", os.O_RDWR, 0)
			check(t, err)
			defer f.Close()
			check(t, c.hold(f))
			for _, mode := range c.modes {
				newProcess(dir, "flatiron", "normalize", "in.csv", "--to", "csv", mode).expect(t, 2, "left alone")
			}
			expectFile(t, dir+"/in.csv", text)
			for _, output := range []string{"out.csv", "out/in.csv"} {
				if exists(filepath.Join(dir, output)) {
					t.Errorf("wrote %s", output)
				}
			}
			expectTidy(t, dir)
		})
	}
}
