// A certified OpenID Connect provider. Whoever is named in the cookie `as` is signed in at once.
import { createSign, generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";

const [port, returnAddress, secret] = process.argv.slice(2);
const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const key = newKey(), now = Math.floor(Date.now() / 1000);
// For these accounts, the provider's token is changed and signed again.
const SPOILT = {
  audience: { aud: "another-app" },
  expired: { iat: now - 7200, exp: now - 3600 },
  issuer: { iss: "https://elsewhere.example" },
  nonce: { nonce: "of-another-attempt" },
  forged: {},
};

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "console", client_secret: secret, redirect_uris: [returnAddress] }],
  jwks: { keys: [key.export({ format: "jwk" })] },
  claims: { openid: ["sub", "roles", "realm_access"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, roles: sub === "guest" ? ["umlbot-admins-2"] : ["umlbot-admins"], realm_access: { roles: [sub] } }),
  }),
});
provider.use(async (ctx, next) => {
  if (ctx.path.startsWith("/interaction/")) {
    const accountId = ctx.cookies.get("as", { signed: false });
    const grant = new provider.Grant({ accountId, clientId: "console" });
    grant.addOIDCScope("openid");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return ctx.redirect(await provider.interactionResult(ctx.req, ctx.res, result));
  }
  await next();
  const [header, payload] = ctx.body?.id_token?.split(".") ?? [];
  const claims = payload && JSON.parse(Buffer.from(payload, "base64url"));
  if (SPOILT[claims?.sub]) {
    const signed = `${header}.${Buffer.from(JSON.stringify({ ...claims, ...SPOILT[claims.sub] })).toString("base64url")}`;
    const signature = createSign("sha256").update(signed).sign(claims.sub === "forged" ? newKey() : key, "base64url");
    ctx.body.id_token = `${signed}.${signature}`;
  }
});
provider.listen(port, "127.0.0.1", () => console.log("ready"));
