package redact

import (
	"strings"
	"testing"
)

// assigned are the forms in which any value is a secret. § stands for it.
var assigned = []string{
	"API key: §", "**Password:** §", "**Password**: §", "- **API Key:** `§`", "`API_KEY`: §", "Secret Access Key: §", "API key (live): §",
	"Password: **§**", "password: “§”", "private key = §", "export DB_PASSWORD=§", "${DB_PASSWORD:-§}", "API_KEY ?= §",
	`api_key: str = "§"`, `api_key: Optional[str] = '§'`, `token: str | None = "§"`, `def f(password: str="§"):`,
	`apiKey := "§"`, "apiKey := `§`", `var apiKey string = "§"`, `const API_KEY: &str = "§";`, `static TOKEN: &'static str = r#"§"#;`,
	`os.environ["OPENAI_API_KEY"] = "§"`, `ENV['API_KEY'] ||= '§'`, `$config{'password'} = '§';`, `'password' => '§',`,
	`SECRET_KEY = b'§'`, `SECRET_KEY=rb"§"`, `password = """§"""`, "password = '''\n§\n'''", `string password = @"§";`, `wchar_t password[] = L"§";`,
	`char token[32] = "§";`, `public string ApiKey { get; set; } = "§";`, `Dim password As String = "§"`, `readonly apiKey?: string = '§'`,
	`user, password = "me", "§"`, "token = (\n    '§'\n)", `token = "one1" + "§"`, `API_KEYS = ['one1', '§']`, `api_keys: list[str] = ["§"]`,
	`<add key="ApiKey" value="§"/>`, `<add value='§' key='ApiKey'/>`, `<property name="db.password">§</property>`, `<db user="me" password="§"/>`,
	`<password kind="plain">§</password>`, `<token><![CDATA[§]]></token>`, "<key>Password</key>\n<string>§</string>",
	`<meta-data android:name="com.x.API_KEY" android:value="§" />`, `{name: 'API_KEY', value: '§'}`,
	"api_keys:\n  - one1\n  # spare\n  - §\nport: 1", "passwords:\n- \"§\" # old\n", "api_keys:\r\n  - §\r\n",
	"root:§@tcp(db:3306)/app", `sql.Open("mysql", "root:§@unix(/tmp/s)/app")`, "DSN=app:§@db:5432/app", "jdbc:oracle:thin:scott/§@db:1521:x",
	"curl -u me:§ https://h", "CREATE USER me IDENTIFIED BY '§';", "user=me password: § host: h",
	"\x1b[1mpassword\x1b[0m=\x1b[32m§\x1b[0m", "\x1b[34;1m\"apiKey\"\x1b[0m\x1b[1m:\x1b[0m \x1b[0;32m\"§\"\x1b[0m", `\u001b[2mtoken:\u001b[22m §`,
	"DB_\x1b[01;31m\x1b[KPASS\x1b[m\x1b[KWORD=§",
}

// nearby are the forms in which a value must look like a secret too.
var nearby = []string{
	"Your API key is §.", "The password for admin is §", "Password for admin: §", "password set to `§`", "| API key | § |", "token → §",
	"密码 password：§", "machine h login me password §", "ENV API_KEY §", `#define API_KEY "§"`, `api_key <- "§"`, "ALTER USER me PASSWORD '§';",
	`os.Setenv("API_KEY", "§")`, `os.getenv("API_KEY", "§")`, `define('DB_PASSWORD', '§');`, `headers.put("X-Api-Key", "§");`, `ds.setPassword("§");`,
	`const key = process.env.API_KEY || '§'`, `key = os.getenv("API_KEY") or "§"`, `apiKey: env.X_TOKEN ?? "§"`, `if password == "§":`,
	`secret := []byte("§")`, `let token = String::from("§");`, `token: Some("§".into()),`, `password = new SecureString("§");`, `api_key = SecretStr(b"§")`,
	"const apiKey =\n  \"§\";", "password:\n  §\n", "api_keys: [§, other]", "credentials:\n  user: me\n  github: §\n",
}

func TestEveryForm(t *testing.T) {
	try := func(forms []string, values ...string) {
		for _, form := range forms {
			for _, value := range values {
				text := strings.ReplaceAll(form, "§", value)
				got := maskText(t, text+"\nsaw "+value)
				before, _, _ := strings.Cut(form, "§")
				before, _, _ = strings.Cut(before, "one1")
				before, _, _ = strings.Cut(before, `"me"`)
				if strings.Contains(got, value[:4]) || !strings.HasPrefix(got, before) || maskText(t, got) != got {
					t.Errorf("%q became %q, then %q", text, got, maskText(t, got))
				}
			}
		}
	}
	try(assigned, "hunter", "Summer2024!", "x7Kq92mZr4Tb", "9f86d081884c7d65", "wJalr/K7+xU3n==")
	try(nearby, "hunter22", "Summer2024!", "x7Kq92mZr4Tb", "9f86d081884c7d65", "wJalr/K7+xU3n==")
}

func TestColourStaysAroundAMask(t *testing.T) {
	got := maskText(t, "token=\x1b[32mabcd1234\x1b[0m ab\x1b[1mcd1234\x1b[0m")
	if want := expand("token=\x1b[32m#1\x1b[0m #2\x1b[0m"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCodeAndProseStay(t *testing.T) {
	for _, text := range []string{
		"token = get_token()", "password: str", "def f(password: str, token: Token = None):", "token = other.token", "self.token = token",
		"connect(user=user, password=password)", "token := next", "const token = await fetchToken();", "apiKey: process.env.API_KEY,",
		`token = os.environ["TOKEN"]`, `token = os.getenv("MY_TOKEN2")`, "password: Option<String>,", "token: &str", "Token: tok,", "token = tokens[0]",
		`print("password: ", password, "!")`, `f"token={token}"`, `Printf("token: %s\n", t)`, `AccessToken = "access_token"`, `if token == "(":`,
		"if token:\n    return base64", `required = ["token", "user"]`, "secrets:\n  - db_password\n", "docker run -u 1000:1000 node:22@sha256:1f",
		"Bearer token", "Authorization: Bearer token", "Send an 'Authorization: Bearer token' header.", "auth: Bearer token for the API",
		"Authorization: Basic authentication", "password: the user's password", "token: user's token", "API key: see the console",
		"Unexpected token: foo", "Authorization: Bearer <token>", "token (optional): The one to use", "The password is stored as sha256.",
		`{"authorization":"Bearer token"}`, `{"auth":"Basic authentication"}`,
	} {
		if got := maskText(t, text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
