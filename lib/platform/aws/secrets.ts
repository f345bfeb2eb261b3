import {
  CreateSecretCommand,
  DeleteSecretCommand,
  GetSecretValueCommand,
  type SecretsManagerClient,
} from "@aws-sdk/client-secrets-manager";
import type { Secrets } from "../platform.ts";
import { unless } from "./error-name.ts";

export async function readSecret(client: SecretsManagerClient, SecretId: string): Promise<string | undefined> {
  const reply = await unless("ResourceNotFoundException", client.send(new GetSecretValueCommand({ SecretId })));
  return reply?.SecretString;
}

export function managedSecrets(client: SecretsManagerClient, prefix: () => string): Secrets {
  return {
    async create(name: string, value: string): Promise<void> {
      const command = new CreateSecretCommand({ Name: prefix() + name, SecretString: value });
      await unless("ResourceExistsException", client.send(command));
    },

    get: (name: string): Promise<string | undefined> => readSecret(client, prefix() + name),

    async delete(name: string): Promise<void> {
      const command = new DeleteSecretCommand({ SecretId: prefix() + name, ForceDeleteWithoutRecovery: true });
      await unless("ResourceNotFoundException", client.send(command));
    },
  };
}
