import * as oidc from "openid-client";
import type { OidcSettings } from "../../../db/client/web-settings.ts";
import { Refusal } from "./refusal.ts";
import type { SsoIdentity } from "./sessions.ts";

const timeoutSeconds = 10;
const discoveryLifeMs = 60_000;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

export interface Provider {
  begin(): Promise<{ url: string; challenge: Challenge }>;
  /** `query` is what the provider sent the browser back with. */
  identify(query: string, challenge: Challenge): Promise<SsoIdentity>;
}

type Claims = Record<string, unknown>;

export function openProvider(settings: OidcSettings, callbackUrl: string): Provider {
  let discovered: { configuration: Promise<oidc.Configuration>; at: number } | undefined;

  function configuration(): Promise<oidc.Configuration> {
    if (!discovered || Date.now() - discovered.at > discoveryLifeMs) {
      discovered = { configuration: discover(settings), at: Date.now() };
      discovered.configuration.catch(() => (discovered = undefined));
    }
    return discovered.configuration;
  }

  async function begin(): ReturnType<Provider["begin"]> {
    const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
    const url = oidc.buildAuthorizationUrl(await configuration(), {
      redirect_uri: callbackUrl,
      scope: settings.scopes,
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, challenge: { state, nonce, verifier } };
  }

  async function identify(query: string, { state, nonce, verifier }: Challenge): Promise<SsoIdentity> {
    const config = await configuration();
    const tokens = await oidc.authorizationCodeGrant(config, new URL(callbackUrl + query), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    // Expecting a nonce has made the ID token a must.
    const idToken = tokens.claims() as oidc.IDToken;
    const isEnough = claimAt(idToken, settings.groupsClaim) !== undefined && nameIn(idToken) !== null;
    const userInfo =
      isEnough || !config.serverMetadata().userinfo_endpoint
        ? {}
        : await oidc.fetchUserInfo(config, tokens.access_token, idToken.sub);
    return identityOf({ ...userInfo, ...idToken }, settings);
  }

  return {
    begin: () => begin().catch(refuse),
    identify: (query, challenge) => identify(query, challenge).catch(refuse),
  };
}

function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<oidc.Configuration> {
  // Providers disagree on how a secret is escaped in a Basic header, so the body is preferred.
  const authenticate: oidc.ClientAuth = (server, ...request) => {
    const takesBody = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    return (takesBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(clientSecret)(server, ...request);
  };
  const url = new URL(issuer);
  return oidc.discovery(url, clientId, undefined, clientSecret ? authenticate : oidc.None(), {
    timeout: timeoutSeconds,
    // The settings allow plain http only on loopback.
    execute: url.protocol === "http:" ? [oidc.allowInsecureRequests] : [],
  });
}

function refuse(cause: unknown): never {
  if (cause instanceof oidc.AuthorizationResponseError || cause instanceof oidc.ResponseBodyError) {
    const reason = [cause.error, cause.error_description].filter(Boolean).join(": ");
    throw new Refusal(403, `The single sign-on provider refused the login (${reason}).`, { cause });
  }
  const message = "The single sign-on provider can't be reached, or gave an answer that can't be used.";
  throw new Refusal(502, `${message} The webserver's log has the details.`, { cause });
}

/** A claim by its name, which may have dots in it, or else by a path such as realm_access.roles. */
function claimAt(claims: Claims, name: string): unknown {
  return (
    claims[name] ?? name.split(".").reduce<unknown>((inner, key) => (inner as Claims | null)?.[key], claims)
  );
}

function textOf(claim: unknown): string | null {
  return (typeof claim === "string" && claim.replaceAll("\0", "").trim()) || null;
}

function nameIn(claims: Claims): string | null {
  return textOf(claims.preferred_username) ?? textOf(claims.email);
}

function identityOf(claims: oidc.IDToken, { groupsClaim, rolesByGroup }: OidcSettings): SsoIdentity {
  const groups = [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === "string");
  return {
    issuer: claims.iss,
    subject: claims.sub,
    username: nameIn(claims) ?? claims.sub,
    email: textOf(claims.email),
    first_name: textOf(claims.given_name),
    last_name: textOf(claims.family_name),
    roles: [...new Set(groups.flatMap((group) => rolesByGroup.get(group) ?? []))],
  };
}
