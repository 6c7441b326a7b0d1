import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

/** A real OpenID provider on loopback. Whoever is in `state.person` logs in and consents at once; nobody declines. */
export async function startIdentityProvider(callbackUrl: string) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { clientId: "millrace", clientSecret: "a secret: with+signs" };
  const state = {
    isDown: false,
    person: undefined as { sub: string; idToken?: object; userinfo?: object } | undefined,
  };
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      { client_id: client.clientId, client_secret: client.clientSecret, redirect_uris: [callbackUrl] },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["tests"] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    conformIdTokenClaims: false,
    claims: { email: ["email"], profile: ["preferred_username", "given_name", "groups", "realm_access"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: (use) => ({ sub, ...state.person?.[use === "id_token" ? "idToken" : "userinfo"] }),
    }),
  });

  async function decision() {
    if (!state.person) return { error: "access_denied", error_description: "<b>No</b>" };
    const grant = new provider.Grant({ accountId: state.person.sub, clientId: client.clientId });
    grant.addOIDCScope("openid profile email");
    return { login: { accountId: state.person.sub }, consent: { grantId: await grant.save() } };
  }

  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (state.isDown) response.destroy();
    else if (!request.url?.startsWith("/interaction/")) await answer(request, response);
    else await provider.interactionFinished(request, response, await decision());
  });
  return { settings: { issuer, ...client }, state, stop: () => server.close().closeAllConnections() };
}
