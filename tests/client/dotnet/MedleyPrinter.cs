using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Medley;
using Tickwire;

/// <summary>Prints medley from the generated structs, as tests/client/bindings/medley.py asks.</summary>
internal sealed class MedleyPrinter
{
    private static readonly Key[] Keys = { "é", "", long.MaxValue, Key.Tuple("slot", 1), "IsA" };

    private readonly Mirror mirror;
    private readonly StringBuilder output = new StringBuilder();

    private MedleyPrinter(Mirror mirror) => this.mirror = mirror;

    public static void Print(string way, string source)
    {
        var options = new ClientOptions { Name = "ann", Join = new Count { Number = 7 } };
        using Mirror mirror = way == "live" ? new Client(source, options) : new Replay(source);
        new MedleyPrinter(mirror).PrintTicks();
    }

    private static string Plain(object? value) => value switch
    {
        null => "null",
        bool flag => flag ? "true" : "false",
        float real => Plain((double)real),
        double real => double.IsNaN(real) ? "\"nan\"" : $"\"r{BitConverter.DoubleToInt64Bits(real)}\"",
        string text => $"\"t{string.Concat(Encoding.UTF8.GetBytes(text).Select(each => each.ToString("x2")))}\"",
        Enum enumerator => enumerator.ToString("d"),
        IFormattable or EntityId => $"{value}",
        Medley.Int number => Plain(number.Value),
        Medley.String text => Plain(text.Value),
        IEnumerable items when IsMap(items.GetType()) => $"{{\"map\": {ListOf(items.Cast<object>())}}}",
        IEnumerable items => ListOf(items.Cast<object>()),
        IValue => ListOf(value.GetType().GetFields().Where(field => !field.IsStatic).Select(field => field.GetValue(value))
            .Where(field => field != null || !value.GetType().Name.Contains("Variant"))),
        _ => ListOf(value.GetType().GetProperties().Select(part => part.GetValue(value))),
    };

    private static bool IsMap(Type type) =>
        typeof(IDictionary).IsAssignableFrom(type) || type.GenericTypeArguments.Any(item => item.Name.StartsWith("KeyValuePair"));

    private static string ListOf(IEnumerable<object?> items) => $"[{string.Join(", ", items.Select(Plain))}]";

    private static string Quoted(string text) => $"\"{text.Replace("\"", "\\\"")}\"";

    private void Say(string kind, params object[] items) => output.AppendLine($"[{Quoted(kind)}, {string.Join(", ", items)}]");

    private void PrintTicks()
    {
        mirror.Created += entity => Say("created", entity);
        mirror.Removed += (entity, why) => Say("removed", entity, Plain(why == Removal.Destroyed));
        mirror.Rejected += (command, _) => Say("rejected", command);
        mirror.OnEvent<Everything>(value => Say("event", Plain(value)));
        Column<Spot> spots = mirror.OpenColumn<Spot>();
        Column<Numbers> numbers = mirror.OpenColumn<Numbers>();
        var entities = new List<EntityId>();
        while (mirror.Step(TimeSpan.FromMinutes(1)))
        {
            PrintEntity(EntityId.Global);
            mirror.GetEntities(entities);
            foreach (EntityId entity in entities)
            {
                Say("entity", entity);
                PrintEntity(entity);
            }
            for (int key = 0; key < Keys.Length; key++)
            {
                if (mirror.Find(Keys[key]) is { IsNull: false } found) Say("uid", found, key);
                mirror.GetEntities(entities, Keys[key]);
                foreach (EntityId entity in entities) Say("tagged", entity, key);
            }
            foreach (var (entity, row) in spots) Say("row", entity, Quoted("Spot"), Plain(row));
            foreach (var (entity, row) in numbers) Say("row", entity, Quoted("Numbers"), Plain(row));
            Say("tick", mirror.Tick, mirror.Entity);
        }
        Console.Write(output);
    }

    private void PrintEntity(EntityId entity)
    {
        PrintComponent<Spot>(entity);
        PrintComponent<Numbers>(entity);
        PrintComponent<Rounded>(entity);
        PrintComponent<Everything>(entity);
        PrintComponent<Empty>(entity);
        PrintComponent<Count>(entity);
        PrintComponent<Medley.String>(entity);
        PrintComponent<Maybe>(entity);
        foreach (string name in new[] { "hp", "1", "\"1\"", "[\"slot\", 1]" }) PrintComponent<Int>(entity, name);
        var targets = new List<EntityId>();
        for (int key = 0; key < Keys.Length; key++)
        {
            if (mirror.HasTag(entity, Keys[key])) Say("tag", entity, key);
            mirror.GetTargets(entity, Keys[key], targets);
            foreach (EntityId target in targets) Say("target", entity, key, target);
        }
    }

    private void PrintComponent<T>(EntityId entity, string? name = null) where T : IComponent, new()
    {
        if (!mirror.TryGet(entity, out T value, name)) return;
        Say("get", entity, Quoted(value.ComponentName + (name != null ? ":" + name : "")), Plain(value));
        if (value is Everything all && mirror is Client client) Say("sent", client.Send(all), Plain(all));
    }
}
