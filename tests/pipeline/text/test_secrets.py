import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.secrets import is_key_file, mask
from pipeline.text.secrets.values import MASK

KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
# A § stands for the secret.
IN_ANY_TEXT = {
    "spring.datasource.password=§": "hunter",
    "spring.datasource.password = §": "hunter",
    "DB_PASSWORD=§": "Winter",
    "export DB_PASS=§": "s3cr3t!x",
    "      - POSTGRES_PASSWORD=§": "example",
    "    POSTGRES_PASSWORD: §": "postgres",
    "  password: §": "hunter",
    "  db: {environment: {POSTGRES_PASSWORD: §}, volumes: [pg]}": "dummy-Pw-123",
    "{STRIPE_SECRET_KEY: §, REDIS_URL: x}": "sk_test_DUMMYDUMMYDUMMY",
    "DATABASE_URL: postgres://refund:§@db:5432/refund": "dummy-Pw-123",
    "redis://:§@cache": "p@ss!word",
    "jdbc:mysql://db/shop?user=shop&password=§&ssl=true": "hunter",
    "Server=db;User Id=sa;Password=§;Encrypt=true": "Winter",
    '{"apiKey": "§", "user": "shop"}': "abcDEFghi",
    'private static final String PASSWORD = "§";': "opensesame",
    'password: str = "§"': "correct horse 9",
    "connect(host, password='§')": 'a"b9',
    "'secret' => '§',": "opensesame",
    "<password>§</password>": "hunter",
    '<add key="DbPassword" value="§"/>': "hunter",
    "- name: DB_PASSWORD\n  value: §": "hunter",
    "client_secret: |\n  §": "abcdef",
    "ENV DB_PASSWORD §": "hunter",
    "mysql --password=§ shop": "hunter",
    "redis-server --requirepass §": "hunter",
    "CREATE USER shop WITH PASSWORD '§';": "hunter",
    "The login is admin, password: §.": "Tr0ub4dor&3",
    "Passwort: §": "Sommer2024!",
    "JWT_SECRET_PROD=§": "9f8a7b6c5d4e3f2a1b0c",
    "aws_secret_access_key = §": "wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzzzzzzKEY",
    'curl -H "Authorization: Bearer §"': "abc123def456ghi789",
    "db.pass=§": "hunter",
    "The login (user admin, password: §) works": "ab,cd:9Xk2vLp7",
    "(DB_PASSWORD=§)": "Xk9,mQ=2vLp7",
    "export DB_PASSWORD=§": "Xk9,mQ=2vLp7",
    "The login is admin, password: § for now": "ab,cd:9Xk2vLp7",
    '{"user": "shop", "pass": "§"}': "Dummy4Pw9xQ",
    "      - STRIPE_KEY=§": "Dummy4Pw9xQ",
    "DB_PASSWORD_PROD=§": "Dummy4Pw",
    '{"name":"DB_PASSWORD","value":"§"}': "hunter",
    '["redis-server", "--requirepass", "§"]': "hunter",
    "mysqladmin ping -uroot -p§": "hunter",
    "dsn: root:§@tcp(db:3306)/shop": "hunter",
    "kind: Secret\ndata:\n  db-url: §": "aHVudGVy",
    '<property name="connection.password">§</property>': "hunter",
    "<name>db.password</name><value>§</value>": "hunter",
    "<password><![CDATA[§]]></password>": "hunter",
    'SECRET_KEY = b"§"': "hunter",
    'password = """§"""': "hunter",
    'var password string = "§"': "hunter",
    'source.setPassword("§");': "hunter2",
    "define('DB_PASSWORD', '§');": "hunter2",
    "process.env.DB_PASSWORD || '§'": "hunter2",
    "create user shop identified by '§';": "hunter",
    "**Password:** `§`": "hunter2",
    "services:\n  db:\n    POSTGRES_PASSWORD: §": "SuperSecret",
    "Authorization: Basic §": "YWRtaW46aHVudGVy1A==",
    "VAULT_TOKEN=§": "hvs.Xk9mQ2vLp7aaZZ81",
    "run it with DB_PASSWORD=§ make": "Xk9(mQ<2v'Lp7",
    "secret_key = §": "/JalrXUtnFEMI/K7MDENG/bPxRfiCYz8Qm2KEY1",
    "Here you are... password: §": "hunter22!",
    "Passwort : §": "geheim123",
    "-password: §": "hunter22!",
    "`DB_PASSWORD`: §": "Xk9mQ2vLp7",
    "*Password:* §": "Xk9mQ2vLp7",
    "password:\xa0§": "Xk9mQ2vLp7",
    r"{\"password\":\"§\"}": "Xk9mQ2vLp7",
    'password: str | None = "§"': "hunter",
    'val password: String? = "§"': "hunter",
    'const password: &str = "§";': "hunter",
    'char password[32] = "§";': "hunter",
    '#define WIFI_PASSWORD "§"': "hunter",
    'String password =\n    "§";': "hunter",
    'secret = "§"': "Xk9mQ2vLp7" * 80,
    "use § for now": "ghp_" + "a1B2" * 9,
    "the bot has §, sadly": "xoxb-" + "1234-5678-abcdEFGH",
    "key § works": "sk-ant-" + "api03-AbC123dEf456GhI789",
    "id §": "AKIA" + "ZZZZ7777ZZZZ7777",
    "-----BEGIN RSA PRIVATE KEY-----§-----END RSA PRIVATE KEY-----": f" {KEY_LINE} {KEY_LINE} ",
    '"key": "-----BEGIN PRIVATE KEY-----§-----END': rf"\n{KEY_LINE}\n",
}
IN_SETTINGS = {
    "password: §": "Winter",
    "db.password = §  # ask Ann": "two words",
    "  token: §": "Abcdef",
    "db.password=§": "#hunter",
    "password:\n  §": "hunter",
    "private-key: §": "hunter",
    "password: '§'": "password",
}
HARMLESS = [
    "class User {\n  - password: String\n  - token: JWT\n  + secret: Argon2Hash\n}",
    "User : -password : SecretStr",
    "    password: str\n    api_key: Optional[str] = None\n    token: bytes32",
    "  password: string;\n  refreshToken?: string | null",
    "password VARCHAR(255) NOT NULL,\npassword_hash: varchar(60)",
    "self.password = password\ntoken = request.headers.get('token')",
    "login(user=user,\n    password=password,\n    token=self._token)",
    "if password == other: token = next_token",
    "A user has a name and a password. The password must have 8 characters.",
    "Password: must be changed every 90 days.",
    "Token: a piece that a player moves. Secret: hidden from others.",
    "Client -> Auth: token: request\nAuth --> Client: token(expires)",
    'User "1" -- "0..*" Token : owns\nToken --> User\nPassword <|-- OneTimePassword',
    "Token: 0..1\npassword: SHA-256\nsecret: AES256",
    'PASSWORD_LABEL = "Enter your password"\n"password": "Your password"',
    "DB_PASSWORD=${DB_PASSWORD}\npassword: {{ vault.password }}\nAPI_KEY=<your key>",
    "token_url: https://auth.example.org/oauth2/token\nmax_tokens=4096",
    "http://localhost:8080/users/@me and postgres://user:${PW}@db",
    '{"name": "password", "type": "String"}',
    'if line == "-----BEGIN RSA PRIVATE KEY-----": skip the rest of this file',
    "The task-management-and-reporting-service uses Basic authentication.",
    'USER ||--o{ REFRESH_TOKEN : has\nUSER ||--o{ API_KEY : "owns"',
    "User ..> ResetPassword : «extend»\nApp->>AuthToken: validate/renew",
    "Idle --> EnterPassword : step2done\nEnterPassword : do/checkInput",
    "Reset password :task02, after task01, 3d",
    "-password: secure\n  password: bcrypt\npassword: Base64\ntoken: OAuth2Token",
    "password: std::string\ntoken: string|undefined\napiKey: List~String~",
    "Access token: 30-minute lifetime\nPasswort: geändert",
    "self.password = password1\nconst token = oauth2Token;",
    '{"key": "PROJ-1234"}\nfields = ["password", "address_line1"]\nPRIMARY_KEY = order_id2',
    "Basic authentication/OAuth2 is supported",
    "def f(self,password=None,retries=3):\nUser(id:int,password:str,address1:str)",
    "+login(ids:int[],password:String,code:Int32)",
    "Each Customer is identified by 'customerNumber'.",
    "services:\n  db:\n    image: x\n\nDraw also User with\npassword: PasswordHash, email: Email",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
]


@pytest.mark.parametrize("file", ["", "application.yml"])
@pytest.mark.parametrize(("around", "secret"), IN_ANY_TEXT.items())
def test_a_secret_goes_and_what_is_around_it_stays(around, secret, file):
    masked = mask(f"Before\n{around.replace('§', secret)}\nAfter", file)
    assert masked.text == f"Before\n{around.replace('§', MASK)}\nAfter"
    assert masked.found and secret not in " ".join(masked.found)
    assert not mask(masked.text, file).found


@pytest.mark.parametrize(("around", "secret"), IN_SETTINGS.items())
def test_in_a_file_of_settings_any_word_is_one(around, secret):
    assert mask(around.replace("§", secret), "a.properties").text == around.replace("§", MASK)


@pytest.mark.parametrize("text", HARMLESS)
def test_a_name_a_type_or_a_reference_stays(text):
    assert mask(text).text == text


def test_an_api_description_keeps_its_password_field():
    schema = (
        "password:\n  type: string\nsecret: true\ntokens: []\ntokenUrl: /token\npassword: ${PW}\n"
        "description: Reset the password: send a mail\nsecretName: tls-2024\nkey: name\n"
    )
    assert mask(schema, "openapi.yaml").text == schema


def test_every_line_of_a_block_goes():
    assert mask("password: |\n  one\n  two\nuser: x").text == f"password: |\n  {MASK}\n\nuser: x"


@pytest.mark.parametrize("line", ["> §\n", "# §\n", '"§\\n" +\n', " " * 24 + "§\n"])
def test_a_key_goes_whatever_stands_around_its_lines(line):
    lines = ("-----BEGIN RSA PRIVATE KEY-----", KEY_LINE, KEY_LINE, "-----END RSA PRIVATE KEY-----")
    assert KEY_LINE not in mask("".join(line.replace("§", each) for each in lines)).text


def test_a_key_that_a_messenger_has_split_goes_from_both_parts():
    lines = f"{KEY_LINE}\n" * 3
    for part in (
        f"-----BEGIN OPENSSH PRIVATE KEY-----\n{lines}",
        f"{lines}-----END EC PRIVATE KEY",
    ):
        assert KEY_LINE not in mask(part).text


@pytest.mark.parametrize(
    "name",
    [
        "prod.env",
        "prod.env.txt",
        "id_rsa (1)",
        "env.prod",
        ".env.local",
        "a/id_rsa",
        "tls.key",
        "secrets.yaml",
    ],
)
def test_key_files_are_known_by_name(name):
    assert is_key_file(name)


def test_key_files_are_known_by_content_and_others_are_none():
    assert is_key_file("notes.txt", b"-----BEGIN OPENSSH PRIVATE KEY-----\n")
    assert not any(
        map(is_key_file, ("environment.md", "secret-santa.csv", "env.py", "id_rules.txt"))
    )


PIECES = ["password", "token", "=", ":", " ", "\n", '"', "'", "<", ">", "://", "@", "a9", "x", "{"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["", "a.ini"]))
def test_lines_keep_their_numbers_and_each_change_is_named(text, file):
    masked = mask(text, file)
    assert masked.text.count("\n") == text.count("\n")
    assert bool(masked.found) == (masked.text != text)
