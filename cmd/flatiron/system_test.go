//go:build integration && linux

package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// buildProgram builds the command as users get it, without the tests' weight.
func buildProgram(t *testing.T, env ...string) (dir string) {
	dir = t.TempDir()
	build := newProcess(".", "go", "build", "-o", dir, ".")
	build.Env = append(build.Env, env...)
	build.expect(t, 0, "")
	return dir
}

// stdout runs a process that must succeed, and returns what it printed.
func (p *process) stdout(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	p.Stdout = &text
	p.expect(t, 0, "")
	return text.String()
}

// TestKilledAtEachStep has strace kill the run as it enters each call that changes the disk.
func TestKilledAtEachStep(t *testing.T) {
	for _, call := range []string{"flock", "fchmod", "write", "mkdirat", "fsync", "linkat", "renameat"} {
		for _, backup := range []bool{true, false} {
			for nth := 1; ; nth++ {
				trial := newKillTrial(t, backup)
				p := trial.process("strace", "-f", "-e", "trace="+call, "-e", fmt.Sprintf("inject=%s:signal=KILL:when=%d", call, nth))
				check(t, p.Start())
				survived := p.Wait() == nil
				if !survived && !strings.Contains(p.stderr.String(), "killed by SIGKILL") || survived && nth == 1 && backup {
					t.Fatalf("%s: the run was not killed:\n%s", call, &p.stderr)
				}
				if trial.resume(t); survived {
					break
				}
			}
		}
	}
}

// TestFullDisk leaves ever more room on a small file system, so that each write in turn is the one that fails.
func TestFullDisk(t *testing.T) {
	const script = `set -e; mount -t tmpfs -o size=$1k none disk; cp -a before/. disk; cd disk
		flatiron normalize in.csv --to csv $2 || status=$?; cp -a . ../after; exit $status`
	old := table("a", 3000)
	for mode, output := range map[string]string{
		"--in-place": "in.csv", "-o out/in.csv": "out/in.csv", "--out-dir out": "out/in.csv",
	} {
		for size := 32; ; size += 4 {
			dir := t.TempDir()
			check(t, os.MkdirAll(dir+"/before/out", 0o777))
			check(t, os.Mkdir(dir+"/disk", 0o777))
			dropFile(t, dir+"/before/in.csv", old)
			dropFile(t, dir+"/before/out/in.csv", old)
			p := newProcess(dir, "unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", strconv.Itoa(size), mode)
			check(t, p.Start())
			if p.Wait() == nil && size > 32 {
				expectFile(t, filepath.Join(dir, "after", output), strings.ReplaceAll(old, "\n", "\r\n"))
				break
			}
			p.expect(t, 2, "no space left on device")
			expectFile(t, dir+"/after/in.csv", old)
			expectFile(t, dir+"/after/out/in.csv", old)
			expectTidy(t, dir)
		}
	}
}

type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestMemoryThroughAPipe(t *testing.T) {
	program := filepath.Join(buildProgram(t), "flatiron")
	sound := strings.Repeat("17,\"Mill Street, n12\",plain words here,2024-01-05\n18,Quay Road,\"3\"\" wide\",2024-02-06\n", 1000)
	unclosed := strings.Repeat("17,Mill Street,plain words here,2024-01-05\n", 1000)
	for _, c := range []struct {
		command, first, body string
		gigabytes            int64
		status, megabytes    int
	}{
		{"normalize --to-quote |~|", "", sound, 2, 0, 32},
		{"parse", "", sound, 2, 0, 32},
		{"diff", "", sound, 2, 1, 32},
		{"parse", "16,\"Mill Street,never closed,2024-01-04\n", unclosed, 4, 1, 256},
		{"normalize", "16,\"Mill Street,never closed,2024-01-04\n", unclosed, 4, 1, 256},
	} {
		// A child inherits the peak of its parent, so a small one must measure it.
		dir := t.TempDir()
		p := newProcess(dir, append([]string{"time", "-q", "-o", "peak", "-f", "%M", program}, strings.Fields(c.command)...)...)
		size := c.gigabytes << 30 / int64(len(c.body)) * int64(len(c.body))
		p.Stdin = io.MultiReader(strings.NewReader("id,street,note,day\n"+c.first), io.LimitReader(&endless{text: c.body}, size))
		p.expect(t, c.status, "")
		kilobytes, err := strconv.Atoi(strings.TrimSpace(readFile(t, dir+"/peak")))
		check(t, err)
		if t.Logf("%s, %d GB: %d KB", c.command, c.gigabytes, kilobytes); kilobytes > c.megabytes<<10 {
			t.Errorf("that is over %d MB", c.megabytes)
		}
	}
}

func TestOnATerminal(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/in.csv", "id,note\n1,\"\x1b]0;title\x07, b\"\n")
	screen := func(line string) string {
		p := newProcess(dir, "script", "--quiet", "--command", line+"; true", "typescript")
		p.Env = append(p.Env, "TERM=xterm", "NO_COLOR=", "SHELL=sh")
		return p.stdout(t)
	}
	for _, command := range []string{"normalize", "parse", "inspect", "diff", "diff --format json", "diff --format html"} {
		if shown := screen("NO_COLOR=1 flatiron " + command + " in.csv"); !strings.Contains(shown, "title") || strings.ContainsAny(shown, "\x1b\x07") {
			t.Errorf("%s showed %.2000q", command, shown)
		}
	}
	if shown := screen("flatiron diff in.csv"); !strings.Contains(shown, "\x1b[") || strings.Contains(shown, "\x1b]") {
		t.Errorf("diff should show its own colors only, but showed %q", shown)
	}
	const slow = "(cat in.csv; sleep 2) | flatiron normalize -o out.csv"
	if shown := screen(slow); !strings.Contains(shown, "MB/s") || !strings.HasSuffix(shown, " \r") {
		t.Errorf("the bar should come and go, but the screen showed %q", shown)
	}
	if shown := screen(slow + " 2> log; cat log"); shown != "" {
		t.Errorf("the log holds %q", shown)
	}
}

func TestCompletion(t *testing.T) {
	// zsh completes only on a terminal, so its function gets a stand-in for compadd.
	shells := map[string][]string{
		"bash": {"bash", "-c", `source <(flatiron completion bash); COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]}-1))
			_flatiron; echo "${COMPREPLY[@]}"`},
		"zsh": {"zsh", "-c", `compdef() { }; compadd() { shift; print -- ${(M)@:#$PREFIX*} }; source <(flatiron completion zsh)
			words=(${=LINE}); CURRENT=$#words; PREFIX=$words[-1]; _flatiron`},
		"fish": {"fish", "-c", `flatiron completion fish | source; complete -C $LINE`},
		"powershell": {"pwsh", "-NoProfile", "-Command", `flatiron completion powershell | Out-String | Invoke-Expression
			(TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText`},
	}
	for shell, args := range shells {
		for line, want := range map[string]string{
			"flatiron nor":                     "normalize",
			"flatiron normalize a.csv --in-p":  "--in-place",
			"flatiron diff a.csv --as postgre": "postgres",
			"flatiron parse a.csv --format js": "jsonl",
		} {
			p := newProcess(t.TempDir(), args...)
			p.Env = append(p.Env, "LINE="+line)
			if got := strings.TrimSpace(p.stdout(t)); got != want {
				t.Errorf("%s completes %q with %q, want %q", shell, line, got, want)
			}
		}
	}
}

func TestManualIsSoundRoff(t *testing.T) {
	p := newProcess(".", "groff", "-man", "-ww", "-Tascii", "-P-cbou")
	p.Stdin = strings.NewReader(manual())
	if page := p.stdout(t); p.stderr.Len() > 0 || !strings.Contains(page, "-o, --output FILE") {
		t.Errorf("groff said %q about:\n%s", &p.stderr, page)
	}
}

// followRecipes runs the blocks of docs/recipes.md that are in one language, and returns the files that they wrote.
func followRecipes(t *testing.T, language string, run func(dir, block string)) map[string]string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir+"/testdata", os.DirFS(repositoryPath(t, "testdata"))))
	for _, block := range fencedBlocks(t, repositoryPath(t, "docs/recipes.md"), language) {
		run(dir, block)
	}
	written := map[string]string{}
	for _, pattern := range []string{"*.csv", "*.x??", "re*/*"} {
		paths, _ := filepath.Glob(filepath.Join(dir, pattern))
		for _, path := range paths {
			written[strings.TrimPrefix(path, dir)] = readFile(t, path)
		}
	}
	return written
}

// expectRecipes checks that the recipes in a language write what those for sh do, and hide no failure.
func expectRecipes(t *testing.T, language string, script func(dir, block string) *process) {
	run := func(dir, block string) {
		status := 0
		if strings.Contains(block, "--rejects") {
			status = 3
		}
		script(dir, block).expect(t, status, "")
		// The first command fails, beside the files of a good run.
		script(dir, strings.Replace(block, "testdata", "missing", 1)).expect(t, 2, "")
	}
	want := followRecipes(t, "console", func(dir, block string) {
		for line := range strings.Lines(block) {
			if command, found := strings.CutPrefix(line, "$ "); found {
				newProcess(dir, "sh", "-c", command).expect(t, 0, "")
			}
		}
	})
	if got := followRecipes(t, language, run); len(got) == 0 || !maps.Equal(got, want) {
		t.Errorf("the %s recipes wrote\n%q, want\n%q", language, got, want)
	}
}

func TestPowerShellRecipes(t *testing.T) {
	expectRecipes(t, "powershell", func(dir, block string) *process {
		writeFile(t, dir+"/step.ps1", block)
		return newProcess(dir, "pwsh", "-NoProfile", "-File", "step.ps1")
	})
}

func TestProducerThatReopensItsFile(t *testing.T) {
	dir := t.TempDir()
	producer := newProcess(dir, "sh", "-c", "while test ! -e stop; do echo 1,a >> in.csv; sleep 0.05; done")
	check(t, producer.Start())
	defer producer.expect(t, 0, "")
	defer writeFile(t, dir+"/stop", "")
	for !exists(dir+"/in.csv") || len(readFile(t, dir+"/in.csv")) < len("1,a\n")*3 {
		time.Sleep(10 * time.Millisecond)
	}
	for _, mode := range []string{"--in-place", "--out-dir=out", "--output=out.csv"} {
		newProcess(dir, "flatiron", "normalize", "in.csv", "--to", "csv", mode).expect(t, 2, "left alone")
	}
}
