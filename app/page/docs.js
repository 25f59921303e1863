// Starts /docs. Behind a token, the examples that use the model's words come only once the reader has given it.

import { authorization } from "./api.js";

// The token is shared with the explorer, so it is asked for once.
function changeToken(token) {
  if (token) sessionStorage.setItem("token", token.trim());
  else sessionStorage.removeItem("token");
  location.reload(); // a form that has been opened would keep its old example
}

const sharedToken = () => ({
  statePlugins: {
    auth: { wrapActions: { authorize: () => ({ token }) => changeToken(token.value), logout: () => () => changeToken(null) } },
  },
});

const docs = SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
  plugins: [sharedToken],
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, ...authorization() } }),
  onComplete() {
    const schema = docs.specSelectors.securityDefinitions()?.get("token");
    const value = sessionStorage.getItem("token");
    if (schema && value) docs.authActions.restoreAuthorization({ authorized: { token: { name: "token", schema: schema.toJS(), value } } });
  },
});
